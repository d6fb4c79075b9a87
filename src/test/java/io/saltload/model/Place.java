package io.saltload.model;

import io.saltload.testing.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a cell is. Few times, ids and columns exist, so that writes often meet. */
final class Place implements Comparable<Place> {
  static final int HOURS = 4;
  static final List<String> IDS = List.of("a", "b");

  final int hour;
  final String id;
  final String column;

  Place(int hour, String id, String column) {
    this.hour = hour;
    this.id = id;
    this.column = column;
  }

  static Instant timeOf(int hour) {
    return Instant.ofEpochMilli(Sample.START).plus(Duration.ofHours(hour));
  }

  String row() {
    return hour + id;
  }

  @Override
  public int compareTo(Place other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Place && compareTo((Place) other) == 0;
  }

  @Override
  public int hashCode() {
    return Objects.hash(hour, id, column);
  }

  @Override
  public String toString() {
    return row() + ":" + column;
  }

  /** Returns a place in each row. */
  static Stream<Place> all() {
    return IntStream.range(0, HOURS)
        .boxed()
        .flatMap(hour -> IDS.stream().map(id -> new Place(hour, id, "")));
  }
}

package io.saltload.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.testing.Sample;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One made-up record. Few times and ids exist, so that writes often meet. */
final class Datum {
  static final int BUCKETS = 4;
  static final int DAYS = 2;
  static final long DAY = 86_400_000;
  static final long SLOT = DAY / 4;
  static final int SLOTS = 4 * DAYS;

  final long millis;
  final String id;
  final String column;
  final String value;

  Datum(int slot, String id, String column, String value) {
    millis = timeOf(slot);
    this.id = id;
    this.column = column;
    this.value = value;
  }

  static Datum draw(Random random, int slot, String column, String value) {
    return new Datum(slot, random.nextBoolean() ? "a" : "b", column, value);
  }

  static long timeOf(int slot) {
    return Sample.START + slot * SLOT;
  }

  String key() {
    return keyIn(KeyFormat.TIME_FIRST);
  }

  String keyIn(KeyFormat format) {
    return new String(
        new KeyLayout(format, BUCKETS, List.of("id")).key(millis, List.of(id)), UTF_8);
  }

  /** The model names a row by its time-first key, whatever the table's order. */
  static String nameOf(String key, KeyFormat format) {
    return IntStream.range(0, 2 * SLOTS)
        .mapToObj(i -> new Datum(i / 2, i % 2 == 0 ? "a" : "b", "", ""))
        .filter(datum -> datum.keyIn(format).equals(key))
        .map(Datum::key)
        .findFirst()
        .orElseThrow(() -> new AssertionError("No record has the key " + key));
  }

  static String csv(String column, Collection<Datum> data) {
    return data.stream()
        .map(
            datum -> Instant.ofEpochMilli(datum.millis) + "," + datum.id + "," + datum.value + "\n")
        .collect(joining("", "t,id," + column + "\n", ""));
  }

  static Map<String, String> cellsOf(Stream<Datum> data) {
    Map<String, String> cells = new TreeMap<>();
    data.forEach(
        datum -> {
          cells.put(datum.key() + " d:t", Instant.ofEpochMilli(datum.millis).toString());
          cells.put(datum.key() + " d:id", datum.id);
          cells.put(datum.key() + " d:" + datum.column, datum.value);
        });
    return cells;
  }

  /** Picks the cells in a window, of one id if that is given. */
  static Predicate<String> cellsIn(TimeWindow window, @Nullable String id) {
    return cell ->
        window.contains(Long.parseLong(cell.substring(3, 16)))
            && (id == null || cell.startsWith(id, 17));
  }

  @Override
  public String toString() {
    return key() + "=" + value;
  }
}

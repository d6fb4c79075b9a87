package io.saltload.model;

import org.jspecify.annotations.Nullable;

/** The rows of some hours, of one id or of all. */
final class Area {
  final int first;
  final int last;
  final @Nullable String id;

  Area(int first, int last, @Nullable String id) {
    this.first = first;
    this.last = last;
    this.id = id;
  }

  boolean contains(Place place) {
    return overlaps(new Area(place.hour, place.hour, place.id));
  }

  boolean overlaps(Area other) {
    return Math.max(first, other.first) <= Math.min(last, other.last)
        && (id == null || other.id == null || id.equals(other.id));
  }

  String options() {
    return " --from "
        + Place.timeOf(first)
        + " --to "
        + Place.timeOf(last).plusMillis(1)
        + (id == null ? "" : " --id-value " + id);
  }
}

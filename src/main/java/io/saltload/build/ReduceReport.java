package io.saltload.build;

import org.jspecify.annotations.Nullable;

/** The records that one reducer set aside. */
final class ReduceReport {
  static final String PREFIX = "reduce-";

  /** Two records with one key and different cells. */
  static final class Conflict {
    final byte[] keptHead;
    final byte[] otherHead;
    final String column;

    Conflict(byte[] kept, byte[] other, Column column) {
      keptHead = PackedRow.head(kept);
      otherHead = PackedRow.head(other);
      this.column = column.toString();
    }
  }

  final Counts counts = new Counts();
  @Nullable Conflict firstConflict;
}

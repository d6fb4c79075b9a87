package io.saltload.build;

import io.saltload.build.rows.Counts;
import io.saltload.build.rows.RowBytes;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.Column;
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
      keptHead = RowBytes.head(kept);
      otherHead = RowBytes.head(other);
      this.column = column.toString();
    }
  }

  final Counts counts = new Counts();

  /** The digest of the duplicates that it dropped, by bucket. */
  final long[] dropped = new long[KeyLayout.MAX_BUCKETS];

  @Nullable Conflict firstConflict;
}

package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.Column;
import io.saltload.ledger.Counts;
import io.saltload.proof.Tally;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one reducer wrote, and the records that it set aside. */
final class ReduceReport {

  /** Two records with one key and different cells. */
  static final class Conflict {
    final byte[] keptHead;
    final byte[] otherHead;
    final String column;

    /** Of the last record with that key. */
    byte[] lastHead;

    Conflict(byte[] kept, byte[] other, Column column) {
      keptHead = RowBytes.head(kept);
      otherHead = RowBytes.head(other);
      lastHead = otherHead;
      this.column = column.toString();
    }
  }

  final Counts counts = new Counts();
  final Tally tally = new Tally();

  /** Each HFile's length, by {@code family/name}. */
  final Map<String, Long> files = new TreeMap<>();

  /**
   * The sums of the hashes of the rows that it wrote or dropped, by bucket. A repeat counts under
   * its first key.
   */
  final long[] received = new long[KeyLayout.MAX_BUCKETS];

  @Nullable Conflict firstConflict;
}

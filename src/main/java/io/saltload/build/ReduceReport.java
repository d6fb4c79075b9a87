package io.saltload.build;

import io.saltload.build.changes.Differences;
import io.saltload.build.rows.RowBytes;
import io.saltload.internal.layout.Column;
import io.saltload.ledger.Counts;
import io.saltload.ledger.WriteDigest;
import io.saltload.proof.Tally;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** What one reducer wrote, and the records that it set aside. */
final class ReduceReport {

  /** Two records with one key and different cells. */
  static final class Conflict {
    final byte[] keptHead;
    final byte[] otherHead;
    final String column;

    /** Of the last record with that key. */
    final byte[] lastHead;

    Conflict(byte[] kept, byte[] other, byte[] last, Column column) {
      keptHead = RowBytes.head(kept);
      otherHead = RowBytes.head(other);
      lastHead = RowBytes.head(last);
      this.column = column.toString();
    }
  }

  final Counts counts = new Counts();
  final Tally tally = new Tally();

  /** Each HFile's length, by {@code family/name}. */
  final Map<String, Long> files = new TreeMap<>();

  /** The sum of the hashes of the rows that it got. */
  long received;

  /** By file, the first that it is to blame for; in the order of their keys. */
  final Map<Integer, Conflict> conflicts = new LinkedHashMap<>();

  final Differences differences = new Differences();
  final WriteDigest.Cleared cleared = new WriteDigest.Cleared();
}

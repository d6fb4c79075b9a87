package io.saltload.build.changes;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.build.rows.RowValues;
import org.jspecify.annotations.Nullable;

/** One file's record of a key. */
final class Arrival {
  /** What other files of the same build have for its key. */
  enum Rivals {
    NONE,
    /** Other records, but none that is written contradicts it. */
    SOME,
    /** The last new record has another value in one of its columns. */
    LATER,
    /** Only an earlier file has, whose record is written. */
    EARLIER
  }

  final int file;
  final byte[] key;
  final byte[] row;
  final long millis;
  final long hash;

  /** The hash that it would have outside any name=value folder. */
  final long bareHash;

  Rivals rivals = Rivals.NONE;

  Arrival(int file, byte[] key, byte[] row, long hash, long bareHash) {
    this.file = file;
    this.key = key;
    this.row = row;
    millis = RowBytes.millis(row);
    this.hash = hash;
    this.bareHash = bareHash;
  }

  /**
   * Where the files differ: takes the last record before it that is written, and the last new one
   * after it.
   */
  void meet(@Nullable Arrival earlier, @Nullable Arrival later, RowRules rules) {
    if (later != null && contradicts(later, rules)) {
      rivals = Rivals.LATER;
    } else if (earlier != null && contradicts(earlier, rules)) {
      rivals = Rivals.EARLIER;
    } else {
      rivals = Rivals.SOME;
    }
  }

  boolean contradicts(Arrival other, RowRules rules) {
    return other.bareHash != bareHash
        && new RowValues(row, rules).contradicts(new RowValues(other.row, rules));
  }
}

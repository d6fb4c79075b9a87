package io.saltload.build.changes;

import io.saltload.build.rows.RowBytes;

/** One file's record of a key. */
final class Arrival {
  /**
   * Whether a later file of the build has other values for its key, or an earlier one's are
   * written.
   */
  enum Rivals {
    NONE,
    LATER,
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
}

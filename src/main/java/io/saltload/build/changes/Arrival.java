package io.saltload.build.changes;

import io.saltload.build.rows.RowBytes;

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
}

package io.saltload.build.changes;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.layout.Column;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file's record of a key. */
final class Arrival {
  /** What other files of the same build have for its key. */
  enum Rivals {
    NONE,
    /** Other records, of which none need contradict it. */
    SOME,
    /** The last file has another value in one of its columns. */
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

  /** Takes the last record before it that is written, and the last that comes after it. */
  void meet(@Nullable Arrival earlier, @Nullable Arrival later, RowRules rules) {
    if (differsFrom(later) && contradicts(later, rules)) {
      rivals = Rivals.LATER;
    } else if (differsFrom(earlier) && contradicts(earlier, rules)) {
      rivals = Rivals.EARLIER;
    } else if (differsFrom(earlier) || differsFrom(later)) {
      rivals = Rivals.SOME;
    }
  }

  private boolean differsFrom(@Nullable Arrival other) {
    return other != null && other.bareHash != bareHash;
  }

  private boolean contradicts(@Nullable Arrival other, RowRules rules) {
    Map<Column, byte[]> others = other == null ? Map.of() : RowBytes.valuesOf(other.row, rules);
    return RowBytes.valuesOf(row, rules).entrySet().stream()
        .anyMatch(
            own ->
                !Arrays.equals(own.getValue(), others.getOrDefault(own.getKey(), own.getValue())));
  }
}

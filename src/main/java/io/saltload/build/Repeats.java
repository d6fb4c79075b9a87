package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.SplitPlan;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives keys to the records that are identical to an earlier one in their file. A repeat's key is
 * the first one's, a dash and ten hex digits: the next number that leaves the salt as it is. So it
 * sorts straight after the first, in the same reducer, and a reload comes to the same keys.
 */
final class Repeats {
  private static final int DIGITS = 10;

  /** The shortest key that ends in a hash. */
  private static final int FIRST_KEY_BYTES = 33;

  private final KeyLayout keys;
  private final int[] fileOfSlice;
  private byte[] key = {};
  private long number;
  private long rows;
  private int file;
  private long inFile;

  Repeats(KeyLayout keys, int[] fileOfSlice) {
    this.keys = keys;
    this.fileOfSlice = fileOfSlice;
  }

  /** Returns key ranges of which none ends between a row and its repeats, as a region may. */
  static SplitPlan keptTogether(SplitPlan partitions) {
    Set<byte[]> cuts = new TreeSet<>(Arrays::compareUnsigned);
    for (byte[] cut : partitions.keys()) {
      cuts.add(Arrays.copyOf(cut, Math.min(cut.length, FIRST_KEY_BYTES)));
    }
    return SplitPlan.of(List.copyOf(cuts));
  }

  /** Takes the first row with a key. */
  void start(byte[] row) {
    file = fileOfSlice[RowBytes.slice(row)];
    inFile = 1;
    rows = 1;
    number = 0;
  }

  /**
   * Returns the next row of that key under a key of its own, or null if an earlier file had as
   * many.
   */
  byte @Nullable [] next(byte[] row) {
    int own = fileOfSlice[RowBytes.slice(row)];
    inFile = own == file ? inFile + 1 : 1;
    file = own;
    if (inFile <= rows) {
      return null;
    }
    if (rows++ == 1) {
      key = Arrays.copyOf(RowBytes.key(row), RowBytes.keyLength(row) + 1 + DIGITS);
      key[key.length - DIGITS - 1] = '-';
    }
    do {
      number++;
      for (int digit = 0; digit < DIGITS; digit++) {
        key[key.length - 1 - digit] =
            (byte) Character.forDigit((int) (number >> (4 * digit)) & 0xF, 16);
      }
    } while (!keys.isWellPlaced(key));
    return RowBytes.withKey(row, key);
  }
}

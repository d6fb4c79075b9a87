package io.saltload.build;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.SplitPlan;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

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
  private final byte[] first;
  private long number;

  Repeats(KeyLayout keys, byte[] first) {
    this.keys = keys;
    this.first = first;
  }

  /** Returns key ranges of which none ends between a row and its repeats, as a region may. */
  static SplitPlan keptTogether(SplitPlan partitions) {
    Set<byte[]> cuts = new TreeSet<>(Arrays::compareUnsigned);
    for (byte[] cut : partitions.keys()) {
      cuts.add(Arrays.copyOf(cut, Math.min(cut.length, FIRST_KEY_BYTES)));
    }
    return SplitPlan.of(List.copyOf(cuts));
  }

  byte[] next() {
    byte[] key = Arrays.copyOf(first, first.length + 1 + DIGITS);
    key[first.length] = '-';
    do {
      number++;
      for (int digit = 0; digit < DIGITS; digit++) {
        key[key.length - 1 - digit] =
            (byte) Character.forDigit((int) (number >> (4 * digit)) & 0xF, 16);
      }
    } while (!keys.isWellPlaced(key));
    return key;
  }
}

package io.saltload.internal;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The warning about regions that salted keys would fill unevenly. */
public final class Imbalance {
  private Imbalance() {}

  /**
   * Returns what is wrong with the spread of salted keys over regions with these salts, if anything
   * is.
   */
  public static Optional<String> of(double[] salts, int buckets) {

    long empty = Arrays.stream(salts).filter(held -> held == 0).count();
    double fullest = Arrays.stream(salts).max().orElseThrow() / buckets;
    if (empty == 0 && (salts.length == 1 ? buckets == 1 : fullest * salts.length <= 2)) {
      return Optional.empty();
    }
    return Optional.of(
        salts.length == 1
            ? "The table has one region, which takes 100% of the rows; pre-split it on salts to"
                + " spread them"
            : String.format(
                Locale.ROOT,
                "The regions are uneven for salted keys: %d of %d will stay empty, and the fullest"
                    + " takes %.0f%% of the rows; splits on salts spread them evenly",
                empty,
                salts.length,
                100 * fullest));
  }
}

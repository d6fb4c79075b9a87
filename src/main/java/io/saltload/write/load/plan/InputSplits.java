package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.build.KeySample;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.table.ListedTable;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.write.TableOptions;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses a new table's regions by its first input. */
final class InputSplits {
  /** Text becomes about twice its size on disk, which leaves a new region half full. */
  private static final long TEXT_BYTES_PER_REGION = 2L << 30;

  private static final int FEWEST_SAMPLES = 500;
  private static final int TIME_SAMPLES_PER_CUT = 20;

  private InputSplits() {}

  /** Goes by the salts alone, with no input. */
  static SplitPlan plan(KeyLayout keys, @Nullable Integer stated) {
    if (keys.template().isEmpty()) {
      return SplitPlan.bySalts(
          keys.buckets(),
          stated != null ? stated : Math.min(keys.buckets(), TableOptions.DEFAULT_REGIONS));
    }
    SplitPlan plan =
        SplitPlan.byKeys(
            stated != null ? stated : TableOptions.DEFAULT_REGIONS, keys.template().get().salts());
    if (stated != null && plan.regions() < stated) {
      throw badOptions(
          "Cannot make %d regions, as %s has too few salts; pass --splits, or let the first load"
              + " create the table",
          stated, keys);
    }
    return plan;
  }

  static SplitPlan plan(InputSample sample, RowRules rules, @Nullable Integer stated)
      throws IOException {
    if (rules.keys.template().isPresent()) {
      int count =
          stated != null
              ? stated
              : Math.max(
                  leastFor(rules.keys.template().get().salts().size()),
                  countFor(sample.heads.textBytes(), 1));
      return SplitPlan.byKeys(count, KeySample.toCutInto(count, sample.heads, rules));
    }
    int buckets = rules.keys.buckets();
    // A table shows only the first rows of its regions, which are no guide to cuts inside a bucket.
    int most =
        sample.heads.inputs().stream().anyMatch(ListedTable.class::isInstance)
            ? buckets
            : SplitPlan.MAX_REGIONS;
    int count =
        stated != null ? stated : Math.min(most, countFor(sample.heads.textBytes(), buckets));
    if (count <= buckets) {
      return SplitPlan.bySalts(buckets, count);
    }
    KeyFormat format = rules.keys.format();
    // Every bucket has all times, but only its own ids.
    return format.groupsIds()
        ? SplitPlan.bySaltsAndKeys(
            buckets, count, KeySample.at(Math.max(FEWEST_SAMPLES, count), sample.heads, rules))
        : SplitPlan.bySaltsAndTimes(
            rules.keys,
            count,
            KeySample.at(
                    Math.max(FEWEST_SAMPLES, TIME_SAMPLES_PER_CUT * (count / buckets)),
                    sample.heads,
                    rules)
                .stream()
                .mapToLong(key -> format.timeOf(key).orElseThrow())
                .toArray());
  }

  private static int leastFor(int salts) {
    return salts > 0 ? Math.min(salts, TableOptions.DEFAULT_REGIONS) : TableOptions.DEFAULT_REGIONS;
  }

  /**
   * A count that the input's size chooses is raised until every region gets the same share of
   * salts.
   */
  private static int countFor(long textBytes, int buckets) {
    int bySize = (int) Math.min(textBytes / TEXT_BYTES_PER_REGION, SplitPlan.MAX_REGIONS - buckets);
    int least = Math.max(Math.min(buckets, TableOptions.DEFAULT_REGIONS), bySize);
    return bySize <= TableOptions.DEFAULT_REGIONS
        ? least
        : IntStream.iterate(least, count -> count + 1)
            .filter(count -> buckets % count == 0 || count % buckets == 0)
            .findFirst()
            .orElseThrow();
  }
}

package io.saltload.write.load.plan;

import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowEncoder;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.WideSample;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.table.ListedTable;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.write.TableOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses a new table's regions by its first input. */
final class InputSplits {
  /** Text becomes about twice its size on disk, which leaves a new region half full. */
  private static final long TEXT_BYTES_PER_REGION = 2L << 30;

  private static final int FEWEST_SAMPLES = 500;
  private static final int TIME_SAMPLES_PER_CUT = 20;

  private InputSplits() {}

  static SplitPlan plan(InputSample sample, RowRules rules, @Nullable Integer stated)
      throws IOException {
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
        ? SplitPlan.bySaltsAndKeys(buckets, count, sampleKeys(sample, rules, count))
        : SplitPlan.bySaltsAndTimes(
            rules.keys,
            count,
            sampleKeys(sample, rules, TIME_SAMPLES_PER_CUT * (count / buckets)).stream()
                .mapToLong(key -> format.timeOf(key).orElseThrow())
                .toArray());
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

  private static List<byte[]> sampleKeys(InputSample sample, RowRules rules, int places)
      throws IOException {
    RowEncoder encoder = new RowEncoder(rules);
    List<byte[]> keys = new ArrayList<>();
    WideSample.throughout(
        sample.heads,
        Math.max(FEWEST_SAMPLES, places),
        Stream.concat(rules.input.timeColumns.stream(), rules.keys.idColumns().stream())
            .collect(toList()),
        fields -> {
          try {
            long millis = encoder.timeOf(fields);
            if (rules.options.window.contains(millis)) {
              keys.add(encoder.keyOf(fields, millis));
            }
          } catch (BadRecordException unreadable) {
            // The build reports it.
          }
        });
    return keys;
  }
}

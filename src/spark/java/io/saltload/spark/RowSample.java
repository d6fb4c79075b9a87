package io.saltload.spark;

import static java.util.stream.Collectors.toList;

import io.saltload.job.FrameRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** The few rows of one partition that the driver plans by. */
final class RowSample implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int FIRST_ROWS = 1000;
  private static final int FIRST_BYTES = 256 << 10;
  private static final int COUNTED_ROWS = 100_000;
  private static final int BYTES_PER_NUMBER = 10;

  final ArrayList<@Nullable Object[]> rows = new ArrayList<>();
  long seen;

  /** Whether it has seen the partition's end, and about how much text came before that. */
  boolean isOfAll;

  long textBytes;

  private RowSample() {}

  /** Takes the first rows of one of several partitions, and counts some more. */
  static RowSample ofFirst(FrameRows part, int width, int partitions) {
    RowSample sample = new RowSample();
    List<Integer> all = IntStream.range(0, width).boxed().collect(toList());
    long keptBytes = 0;
    for (; sample.seen < COUNTED_ROWS && part.next(); sample.seen++) {
      if (sample.seen < FIRST_ROWS && keptBytes < FIRST_BYTES / partitions) {
        @Nullable Object[] row = valuesOf(part, width, all);
        sample.rows.add(row);
        keptBytes += bytesOf(Arrays.asList(row));
      }
    }
    sample.isOfAll = sample.seen < COUNTED_ROWS;
    sample.textBytes = keptBytes * sample.seen / Math.max(1, sample.rows.size());
    return sample;
  }

  private static long bytesOf(@Nullable Object value) {
    return value instanceof Map
        ? bytesOf(((Map<?, ?>) value).values())
        : value instanceof Collection
            ? ((Collection<?>) value).stream().mapToLong(RowSample::bytesOf).sum()
            : value instanceof byte[] ? 1 + ((byte[]) value).length : BYTES_PER_NUMBER;
  }

  /** Gives each row the same chance, and returns those that it takes in no order. */
  static RowSample ofAll(FrameRows part, int width, List<Integer> columns, int count) {
    RowSample sample = new RowSample();
    Random random = new Random(TaskContext.getPartitionId());
    while (part.next()) {
      long place = (long) (random.nextDouble() * ++sample.seen);
      if (sample.rows.size() < count) {
        sample.rows.add(valuesOf(part, width, columns));
      } else if (place < count) {
        sample.rows.set((int) place, valuesOf(part, width, columns));
      }
    }
    Collections.shuffle(sample.rows, random);
    return sample;
  }

  /** Takes about this many rows in all, from each partition by its length. */
  static List<@Nullable Object[]> inProportion(List<RowSample> parts, int count) {
    double share =
        count / Math.max(1, parts.stream().mapToDouble(part -> (double) part.seen).sum());
    List<@Nullable Object[]> taken = new ArrayList<>();
    long before = 0;
    for (RowSample part : parts) {
      long due = Math.round(share * (before + part.seen)) - Math.round(share * before);
      taken.addAll(part.rows.subList(0, (int) Math.min(due, part.rows.size())));
      before += part.seen;
    }
    return taken;
  }

  private static @Nullable Object[] valuesOf(FrameRows part, int width, List<Integer> columns) {
    @Nullable Object[] values = new Object[width];
    columns.forEach(column -> values[column] = part.get(column));
    return values;
  }
}

package io.saltload.testing.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.input.frame.Frame;
import io.saltload.input.record.Shape;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.FrameRows;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A DataFrame of the columns t, id and v, whose rows are written as {@code HH:MM id v}. */
public final class MemoryFrame implements Frame {
  private final List<List<@Nullable Object[]>> partitions = new ArrayList<>();

  /** Deals the rows out in runs. A v of - is a null. */
  public MemoryFrame(int count, List<String> rows) {
    for (int part = 0; part < count; part++) {
      partitions.add(
          rows.subList(part * rows.size() / count, (part + 1) * rows.size() / count).stream()
              .map(MemoryFrame::parse)
              .collect(toList()));
    }
  }

  private static @Nullable Object[] parse(String row) {
    String[] fields = row.split(" ", -1);
    return new Object[] {
      fields[0].length() == 5
          ? Instant.parse("2024-01-01T" + fields[0] + ":00Z")
          : fields[0].getBytes(UTF_8),
      fields[1].getBytes(UTF_8),
      fields[2].equals("-") ? null : fields[2].getBytes(UTF_8)
    };
  }

  FrameRows compute(int partition) {
    Iterator<@Nullable Object[]> rows = partitions.get(partition).iterator();
    return new FrameRows() {
      private @Nullable Object[] row = {};

      @Override
      public boolean next() {
        boolean more = rows.hasNext();
        row = more ? rows.next() : row;
        return more;
      }

      @Override
      public @Nullable Object get(int column) {
        return row[column];
      }
    };
  }

  @Override
  public List<Shape> shapes() {
    return Stream.of("t", "id", "v")
        .map(name -> Shape.single(name, ValueType.STRING))
        .collect(toList());
  }

  @Override
  public int partitions() {
    return partitions.size();
  }

  @Override
  public long textBytes() {
    return 1000;
  }

  @Override
  public List<@Nullable Object[]> firstRows() {
    return sample(0, List.of()).stream().limit(2).collect(toList());
  }

  @Override
  public List<@Nullable Object[]> sample(int rows, List<Integer> columns) {
    return partitions.stream().flatMap(List::stream).collect(toList());
  }
}

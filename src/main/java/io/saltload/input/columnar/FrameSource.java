package io.saltload.input.columnar;

import io.saltload.input.frame.ListedFrame;
import io.saltload.input.record.Input;
import io.saltload.input.record.Shape;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.RejectFile;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.FrameRows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The rows of a DataFrame, which make the records that its Parquet files would. */
public final class FrameSource implements RecordSource {
  private final List<Shape> shapes;

  private FrameSource(List<Shape> shapes) {
    this.shapes = shapes;
  }

  public static InputHead headOf(ListedFrame input) throws IOException {
    return new InputHead(new FrameSource(input.frame.shapes()), 0, 0, 0, input.frame.textBytes());
  }

  @Override
  public Optional<List<String>> names() {
    return Optional.ofNullable(Shape.flatNamesOf(shapes));
  }

  @Override
  public Optional<Map<String, ValueType>> types() {
    return Optional.of(Shape.typesOf(shapes));
  }

  @Override
  public boolean isSplittable(SourceOpener opener, Input input) {
    return false;
  }

  @Override
  public boolean hasOrder() {
    return false;
  }

  /** A task reads its partition, and the driver only the first rows. */
  @Override
  public SliceReader open(SourceOpener opener, InputSlice slice) {
    return reader(
        opener,
        slice,
        columns ->
            opener.frameRows != null
                ? opener.frameRows
                : rowsOf(((ListedFrame) slice.input).frame.firstRows()));
  }

  @Override
  public Optional<SliceReader> sample(SourceOpener opener, InputSlice whole, int records) {
    return Optional.of(
        reader(
            opener,
            whole,
            columns -> rowsOf(((ListedFrame) whole.input).frame.sample(records, columns))));
  }

  private SliceReader reader(SourceOpener opener, InputSlice slice, Computation rows) {
    // A failure is never damage, and Spark must see its own as they are.
    return new ColumnarReader(opener, slice, () -> new Rows(rows), ExceptionUtils::rethrow);
  }

  private static FrameRows rowsOf(List<@Nullable Object[]> rows) {
    return new FrameRows() {
      private int at = -1;

      @Override
      public boolean next() {
        return ++at < rows.size();
      }

      @Override
      public @Nullable Object get(int column) {
        return rows.get(at)[column];
      }
    };
  }

  @Override
  public RejectFile keepRejects(
      SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException {
    return new RejectFile(folder.create("rows.jsonl"), 0);
  }

  @Override
  public String place(Input input, long row) {
    return input.shownName() + ", row " + row;
  }

  private interface Computation {
    FrameRows of(List<Integer> columns) throws IOException;
  }

  private final class Rows implements Container {
    private final Computation computation;
    private FrameRows rows = rowsOf(List.of());
    private int[] columns = {};
    private @Nullable Object[] values = {};

    Rows(Computation computation) {
      this.computation = computation;
    }

    @Override
    public List<Shape> shapes() {
      return shapes;
    }

    @Override
    public OptionalLong records() {
      return OptionalLong.empty();
    }

    @Override
    public void start(InputSlice slice, List<Integer> wanted) throws IOException {
      rows = computation.of(wanted);
      columns = wanted.stream().mapToInt(column -> column).toArray();
      values = new Object[columns.length];
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      if (!rows.next()) {
        return null;
      }
      for (int i = 0; i < columns.length; i++) {
        values[i] = rows.get(columns[i]);
      }
      return values;
    }

    @Override
    public void close() {}
  }
}

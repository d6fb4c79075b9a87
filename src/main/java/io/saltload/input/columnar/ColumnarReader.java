package io.saltload.input.columnar;

import static java.util.stream.Collectors.toList;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.input.record.NamedValues;
import io.saltload.input.record.Shape;
import io.saltload.input.source.CountingReader;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SourceOpener;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a slice of a columnar file or a DataFrame. */
final class ColumnarReader extends CountingReader {
  interface Opening {
    Container open() throws IOException;
  }

  private final Opening opening;
  private final Function<Exception, IOException> blame;
  private final SourceOpener opener;

  private final NamedValues record;
  private @Nullable Container container;
  private List<String> names = List.of();
  private @Nullable Fields fields;
  private @Nullable Object lastTime;
  private byte[] lastTimeText = {};

  /** {@code blame} says whose fault a failure to read is. */
  ColumnarReader(
      SourceOpener opener,
      InputSlice slice,
      Opening opening,
      Function<Exception, IOException> blame) {
    super(opener, slice);
    this.opening = opening;
    this.blame = blame;
    this.opener = opener;

    record = new NamedValues(opener.options.nullText);
  }

  @Override
  protected boolean advance() throws IOException {
    record.clear();
    fields = null;
    try {
      @Nullable Object[] values = (container == null ? start() : container).next();
      if (values == null) {
        return false;
      }
      for (int i = 0; i < values.length; i++) {
        add(names.get(i), values[i]);
      }
      return true;
    } catch (IOException | RuntimeException e) {
      throw blame.apply(e);
    }
  }

  private void add(String name, @Nullable Object value) {
    if (value instanceof ParquetColumn) {
      ParquetColumn column = (ParquetColumn) value;
      record.add(name, column.text, column.start, column.length);
    } else if (value instanceof byte[] || value instanceof Number) {
      record.add(name, ValueText.of(value));
    } else if (value instanceof Instant) {
      // Neighbouring records often share a time, which is slow to print.
      if (!value.equals(lastTime)) {
        lastTime = value;
        lastTimeText = ValueText.of(value);
      }
      record.add(name, lastTimeText);
    } else {
      flatten(name, value);
    }
  }

  private void flatten(String name, @Nullable Object value) {
    if (value instanceof Map) {
      ((Map<?, ?>) value)
          .forEach(
              (member, inner) -> flatten(name + "." + ValueText.string(member).strip(), inner));
    } else {
      record.add(name, value == null ? null : ValueText.of(value));
    }
  }

  private Container start() throws IOException {
    container = opening.open();
    List<Shape> shapes = container.shapes();
    List<Integer> needed =
        IntStream.range(0, shapes.size())
            .filter(i -> opener.choice.needs(shapes.get(i).name))
            .boxed()
            .collect(toList());
    // Records are counted by a column, even if only folders are needed.
    List<Integer> columns = needed.isEmpty() && !shapes.isEmpty() ? List.of(0) : needed;
    names = columns.stream().map(i -> shapes.get(i).name).collect(toList());
    container.start(slice(), columns);
    return container;
  }

  @Override
  protected Fields ownFields() throws BadRecordException {
    if (fields == null) {
      fields = record.fields();
    }
    return fields;
  }

  @Override
  public byte[] raw() {
    return record.asJson();
  }

  @Override
  public void close() throws IOException {
    if (container != null) {
      container.close();
    }
  }
}

package io.saltload.input.columnar;

import static java.util.stream.Collectors.toList;

import io.saltload.input.BadRecordException;
import io.saltload.input.Fields;
import io.saltload.input.FileSlice;
import io.saltload.input.Format;
import io.saltload.input.NamedValues;
import io.saltload.input.SliceReader;
import io.saltload.input.SourceOpener;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a slice of a columnar file. */
final class ColumnarReader implements SliceReader {
  private final Format format;
  private final SourceOpener opener;
  private final FileSlice slice;
  private final NamedValues record;
  private @Nullable Container container;
  private List<String> names = List.of();
  private @Nullable Fields fields;
  private long before = -1;
  private boolean ended;

  ColumnarReader(Format format, SourceOpener opener, FileSlice slice) {
    this.format = format;
    this.opener = opener;
    this.slice = slice;
    record = new NamedValues(opener.options.nullText);
  }

  @Override
  public boolean next() throws IOException {
    before++;
    record.clear();
    fields = null;
    try {
      @Nullable Object[] values = (container == null ? start() : container).next();
      ended = values == null;
      for (int i = 0; values != null && i < values.length; i++) {
        flatten(names.get(i), values[i]);
      }
    } catch (IOException | RuntimeException e) {
      throw ColumnarSource.blame(format, e);
    }
    return !ended;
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
    container = ColumnarSource.open(format, opener.conf, slice.file);
    List<Shape> shapes = container.shapes();
    List<Integer> needed =
        IntStream.range(0, shapes.size())
            .filter(i -> opener.choice.needs(shapes.get(i).name))
            .boxed()
            .collect(toList());
    // Records are counted by a column, even if only folders are needed.
    List<Integer> columns = needed.isEmpty() && !shapes.isEmpty() ? List.of(0) : needed;
    names = columns.stream().map(i -> shapes.get(i).name).collect(toList());
    container.start(slice, columns);
    return container;
  }

  @Override
  public Fields fields() throws BadRecordException {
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
  public long linesBefore() {
    return Math.max(0, before);
  }

  @Override
  public int linesInRecord() {
    return 1;
  }

  @Override
  public long firstOffset() {
    return slice.start;
  }

  @Override
  public long offset() {
    return ended && slice.end != Long.MAX_VALUE ? slice.end : slice.start;
  }

  @Override
  public FileSlice slice() {
    return slice;
  }

  @Override
  public void close() throws IOException {
    if (container != null) {
      container.close();
    }
  }
}

package io.saltload.input.columnar;

import static java.util.stream.Collectors.toList;

import io.saltload.input.BadRecordException;
import io.saltload.input.Fields;
import io.saltload.input.FileSlice;
import io.saltload.input.Format;
import io.saltload.input.NamedValues;
import io.saltload.input.SliceReader;
import io.saltload.input.SourceOpener;
import io.saltload.input.TextColumn;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a slice of a columnar file. */
final class ColumnarReader implements SliceReader {
  private final Format format;
  private final SourceOpener opener;
  private final FileSlice slice;
  private final NamedValues record;
  private @Nullable Container container;
  private FlatRecord values;
  private @Nullable Fields fields;
  private long before = -1;
  private boolean ended;

  ColumnarReader(Format format, SourceOpener opener, FileSlice slice) {
    this.format = format;
    this.opener = opener;
    this.slice = slice;
    record = new NamedValues(opener.options.nullText);
    values = new FlatRecord(List.of(), record);
  }

  @Override
  public boolean next() throws IOException {
    before++;
    record.clear();
    fields = null;
    try {
      ended = !(container == null ? start() : container).next(values);
    } catch (IOException | RuntimeException e) {
      throw ColumnarSource.blame(format, e);
    }
    return !ended;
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
    values =
        new FlatRecord(columns.stream().map(i -> shapes.get(i).name).collect(toList()), record);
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
  public TextColumn @Nullable [] columns() {
    // Only fields know the text that stands for null.
    return opener.options.nullText == null ? record.columns() : null;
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

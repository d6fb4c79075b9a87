package io.saltload.input.columnar;

import static java.util.stream.Collectors.toList;

import io.saltload.input.TextColumn;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** One row group's records. Only their nested and repeated columns need to be assembled. */
final class ParquetGroup {
  /** Null in the place of a column that is assembled. */
  private final @Nullable ParquetColumn[] flat;

  private final @Nullable RecordReader<@Nullable Object[]> assembler;
  private final TextColumn[] batches;

  /** How many more records every batch has. */
  private int ready;

  /** Begins at the group's record {@code first}, in pages that hold it from {@code held} on. */
  ParquetGroup(
      FileMetaData file, MessageType projection, PageReadStore pages, long held, long first)
      throws IOException {
    boolean oldCalendar = ParquetScalars.isOldCalendar(file.getKeyValueMetaData());
    flat = new ParquetColumn[projection.getFieldCount()];
    for (int i = 0; i < flat.length; i++) {
      Type field = projection.getType(i);
      if (field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED)) {
        ColumnDescriptor column = projection.getColumnDescription(new String[] {field.getName()});
        ParquetPages own =
            new ParquetPages(column, pages.getPageReader(column), file.getCreatedBy(), first);
        flat[i] = new ParquetColumn(field.asPrimitiveType(), own, flat.length, oldCalendar);
      }
    }
    batches =
        Arrays.stream(flat)
            .filter(Objects::nonNull)
            .map(column -> column.batch)
            .toArray(TextColumn[]::new);
    List<Type> others =
        IntStream.range(0, flat.length)
            .filter(i -> flat[i] == null)
            .mapToObj(projection::getType)
            .collect(toList());
    assembler =
        others.isEmpty()
            ? null
            : assemblerOf(file, new MessageType(projection.getName(), others), pages, oldCalendar);
    for (long i = held; assembler != null && i < first; i++) {
      assembler.read();
    }
  }

  private static RecordReader<@Nullable Object[]> assemblerOf(
      FileMetaData file, MessageType columns, PageReadStore pages, boolean oldCalendar) {
    ParquetValues record = new ParquetValues(columns, oldCalendar);
    return new ColumnIOFactory(file.getCreatedBy())
        .getColumnIO(columns, file.getSchema())
        .getRecordReader(
            pages,
            new RecordMaterializer<@Nullable Object[]>() {
              @Override
              public @Nullable Object[] getCurrentRecord() {
                return record.values;
              }

              @Override
              public GroupConverter getRootConverter() {
                return record;
              }
            });
  }

  void read(FlatRecord record) throws IOException {
    if (ready == 0) {
      readBatches();
    }
    ready--;
    if (assembler == null) {
      record.fill(batches);
      return;
    }
    @Nullable Object[] assembled = assembler.read();
    for (int i = 0, other = 0; i < flat.length; i++) {
      ParquetColumn column = flat[i];
      if (column != null) {
        record.addNext(i, column.batch);
      } else {
        record.add(i, assembled[other++]);
      }
    }
  }

  /** Refills the columns that are used up. Most end together, so few records come this way. */
  private void readBatches() throws IOException {
    ready = Integer.MAX_VALUE;
    for (ParquetColumn column : flat) {
      ready = column == null ? ready : Math.min(ready, column.ready());
    }
  }
}

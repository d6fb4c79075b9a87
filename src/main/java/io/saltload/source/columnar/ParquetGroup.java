package io.saltload.source.columnar;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Converter;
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

  /** Begins after the first {@code passed} records of the pages. */
  ParquetGroup(FileMetaData file, MessageType projection, PageReadStore pages, long passed) {
    boolean oldCalendar = ParquetScalars.isOldCalendar(file.getKeyValueMetaData());
    flat = new ParquetColumn[projection.getFieldCount()];
    ColumnReadStore columns =
        new ColumnReadStoreImpl(pages, new FlatColumns(), projection, file.getCreatedBy());
    for (int i = 0; i < flat.length; i++) {
      Type field = projection.getType(i);
      if (field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED)) {
        ColumnDescriptor column = projection.getColumnDescription(new String[] {field.getName()});
        flat[i] = new ParquetColumn(column, flat.length, oldCalendar);
        flat[i].start(columns, pages.getRowCount(), passed);
      }
    }
    List<Type> others =
        IntStream.range(0, flat.length)
            .filter(i -> flat[i] == null)
            .mapToObj(projection::getType)
            .collect(toList());
    assembler =
        others.isEmpty()
            ? null
            : assemblerOf(file, new MessageType(projection.getName(), others), pages, oldCalendar);
    for (long i = 0; assembler != null && i < passed; i++) {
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

  void read(@Nullable Object[] values) {
    @Nullable Object[] assembled = assembler == null ? values : assembler.read();
    for (int i = 0, other = 0; i < flat.length; i++) {
      ParquetColumn column = flat[i];
      values[i] = column != null ? column.next() : assembled[other++];
    }
  }

  /** Shows Parquet's column readers where their values go. */
  private final class FlatColumns extends GroupConverter {
    @Override
    public @Nullable Converter getConverter(int field) {
      return flat[field];
    }

    @Override
    public void start() {}

    @Override
    public void end() {}
  }
}

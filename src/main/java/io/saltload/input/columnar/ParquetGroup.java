package io.saltload.input.columnar;

import java.io.IOException;
import java.util.List;
import java.util.PrimitiveIterator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * One row group's records: column by column if they are flat, and else as Parquet's own reader
 * assembles them.
 */
final class ParquetGroup {
  private final @Nullable RecordReader<@Nullable Object[]> records;
  private final ParquetColumn[] columns;
  private final @Nullable Object[] values;

  ParquetGroup(FileMetaData file, MessageType projection, CheckedPages pages) throws IOException {
    OldCalendar oldCalendar = new OldCalendar(file.getKeyValueMetaData()::get);
    boolean isFlat =
        projection.getFields().stream()
            .allMatch(
                field -> field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED));
    columns = new ParquetColumn[isFlat ? projection.getFieldCount() : 0];
    values = new Object[columns.length];
    long first = pages.getRowIndexes().map(PrimitiveIterator.OfLong::nextLong).orElse(0L);
    List<ColumnDescriptor> leaves = projection.getColumns();
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          new ParquetColumn(
              leaves.get(i),
              pages.getPageReader(leaves.get(i)),
              file.getCreatedBy(),
              oldCalendar,
              first);
    }
    ParquetValues record = new ParquetValues(projection, oldCalendar);
    records =
        isFlat
            ? null
            : new ColumnIOFactory(file.getCreatedBy())
                .getColumnIO(projection, file.getSchema())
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

  /**
   * Returns the next record's top-level values, in an array that the one after it reuses. A flat
   * column stands for its own text.
   */
  @Nullable Object[] read() throws IOException {
    for (int i = 0; i < columns.length; i++) {
      values[i] = columns[i].next() ? columns[i] : null;
    }
    return records == null ? values : records.read();
  }
}

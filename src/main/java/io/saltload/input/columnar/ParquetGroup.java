package io.saltload.input.columnar;

import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** One row group's records, as Parquet's own reader assembles them. */
final class ParquetGroup {
  private final RecordReader<@Nullable Object[]> records;

  ParquetGroup(FileMetaData file, MessageType projection, PageReadStore pages) {
    ParquetValues record =
        new ParquetValues(projection, new OldCalendar(file.getKeyValueMetaData()::get));
    records =
        new ColumnIOFactory(file.getCreatedBy())
            .getColumnIO(projection, file.getSchema())
            .getRecordReader(
                new CheckedPages(pages),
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

  /** Returns the next record's top-level values, in an array that the one after it reuses. */
  @Nullable Object[] read() {
    return records.read();
  }
}

package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.input.files.ParquetCodecs;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Shape;
import io.saltload.input.source.InputSlice;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file. It holds the needed columns of one row group in memory, compressed. */
final class ParquetContainer implements Container {
  private static final int ENOUGH_GROUPS = 8;

  private final ParquetFileReader file;
  private final MessageType schema;
  private final long length;
  private MessageType projection;
  private @Nullable ParquetGroup group;
  private int nextGroup;
  private long groupEnd;
  private long at;
  private long end;

  ParquetContainer(Configuration conf, SourceFile source) throws IOException {
    length = source.length;
    file =
        ParquetFileReader.open(
            new ParquetInput(conf, source),
            ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new ParquetCodecs())
                .usePageChecksumVerification(true)
                .build());
    schema = file.getFileMetaData().getSchema();
    projection = schema;
  }

  @Override
  public List<Shape> shapes() {
    return schema.getFields().stream().map(ParquetValues::shapeOf).collect(toList());
  }

  @Override
  public OptionalLong records() {
    return OptionalLong.of(file.getRecordCount());
  }

  @Override
  public void start(InputSlice slice, List<Integer> columns) {
    projection =
        new MessageType(schema.getName(), columns.stream().map(schema::getType).collect(toList()));
    requireAllRecords();
    file.setRequestedSchema(projection);
    at = recordAt(slice.start);
    end = recordAt(slice.end);
  }

  /**
   * No checksum covers a row group's count, and one that is too small would drop its last records.
   */
  private void requireAllRecords() {
    Set<ColumnPath> single =
        projection.getColumns().stream()
            .filter(column -> column.getMaxRepetitionLevel() == 0)
            .map(column -> ColumnPath.get(column.getPath()))
            .collect(toSet());
    for (BlockMetaData block : file.getRowGroups()) {
      for (ColumnChunkMetaData column : block.getColumns()) {
        if (single.contains(column.getPath()) && column.getValueCount() > block.getRowCount()) {
          throw new ParquetDecodingException(
              "it has more records than it says in " + column.getPath().toDotString());
        }
      }
    }
  }

  /**
   * Without an index of pages, a task that starts inside a row group decodes all before it too, so
   * that is only for files with few.
   */
  private long recordAt(long offset) {
    long record = Container.recordAt(offset, length, file.getRecordCount());
    long groupStart = 0;
    for (int i = 0;
        i < file.getRowGroups().size()
            && groupStart + file.getRowGroups().get(i).getRowCount() <= record;
        i++) {
      groupStart += file.getRowGroups().get(i).getRowCount();
    }
    return file.getRowGroups().size() < ENOUGH_GROUPS ? record : groupStart;
  }

  @Override
  public @Nullable Object @Nullable [] next() throws IOException {
    if (at >= end) {
      return null;
    }
    if (at >= groupEnd) {
      openGroup();
    }
    at++;
    return requireNonNull(group).read();
  }

  private void openGroup() throws IOException {
    long groupStart = groupEnd;
    while (groupEnd <= at) {
      groupStart = groupEnd;
      groupEnd += file.getRowGroups().get(nextGroup++).getRowCount();
    }
    group = null;
    RowRanges wanted = pagesFrom(at - groupStart, end - groupStart);
    PageReadStore pages =
        wanted == null
            ? file.readRowGroup(nextGroup - 1)
            : file.readFilteredRowGroup(nextGroup - 1, wanted);
    long held = wanted == null ? 0 : wanted.iterator().nextLong();
    int number = nextGroup - 1;
    group =
        new ParquetGroup(
            file.getFileMetaData(),
            projection,
            new CheckedPages(
                pages,
                column ->
                    file.getColumnIndexStore(number)
                        .getOffsetIndex(ColumnPath.get(column.getPath())),
                groupEnd - groupStart));
    for (long record = groupStart + held; record < at; record++) {
      group.read();
    }
  }

  /**
   * Returns the current group's pages that hold these records, or null if all of it must be read.
   */
  private @Nullable RowRanges pagesFrom(long first, long past) {
    BlockMetaData block = file.getRowGroups().get(nextGroup - 1);
    // Only a whole read checks the pages' counts against the footer, so one task must make it.
    if (first == 0
        || block.getColumns().stream()
            .anyMatch(column -> column.getOffsetIndexReference() == null)) {
      return null;
    }
    OffsetIndex index =
        file.getColumnIndexStore(nextGroup - 1)
            .getOffsetIndex(ColumnPath.get(projection.getPaths().get(0)));
    return RowRanges.create(
        block.getRowCount(),
        IntStream.range(0, index.getPageCount())
            .filter(
                page ->
                    index.getLastRowIndex(page, block.getRowCount()) >= first
                        && index.getFirstRowIndex(page) < past)
            .iterator(),
        index);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}

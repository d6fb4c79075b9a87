package io.saltload.input.columnar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet column's pages, with no file around them. */
final class ListedPages implements PageReader, PageReadStore {
  private final @Nullable DictionaryPage dictionary;
  private final Iterator<DataPage> rest;
  private final long values;
  private final long records;

  ListedPages(@Nullable DictionaryPage dictionary, List<DataPage> pages, long records) {
    this.records = records;
    this.dictionary = dictionary;
    rest = pages.iterator();
    values = pages.stream().mapToLong(DataPage::getValueCount).sum();
  }

  /** Reads these pages as a row group's only column, for a file of this writer. */
  ParquetGroup asGroup(MessageType schema, String writer) throws IOException {
    return new ParquetGroup(
        new FileMetaData(schema, Map.of(), writer),
        schema,
        new CheckedPages(
            this,
            column -> {
              throw new AssertionError("These pages have no index");
            },
            getRowCount()));
  }

  @Override
  public PageReader getPageReader(ColumnDescriptor column) {
    return this;
  }

  @Override
  public long getRowCount() {
    return records;
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    return dictionary;
  }

  @Override
  public long getTotalValueCount() {
    return values;
  }

  @Override
  public @Nullable DataPage readPage() {
    return rest.hasNext() ? rest.next() : null;
  }

  /** Returns the next record's one value, with a character for each byte. */
  static Optional<String> nextOf(ParquetGroup group) throws IOException {
    return Optional.ofNullable((ParquetColumn) group.read()[0])
        .map(column -> new String(column.text, column.start, column.length, ISO_8859_1));
  }
}

package io.saltload.input.columnar;

import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Holds a row group's pages against the counts in the footer and the index of pages. No checksum
 * covers those, and Parquet's reader would repeat or shift a column's values if they were wrong.
 */
final class CheckedPages implements PageReadStore {
  private final PageReadStore group;
  private final Function<ColumnDescriptor, OffsetIndex> indexes;
  private final long groupRecords;

  /** The indexes are asked for only if the pages were picked by them. */
  CheckedPages(
      PageReadStore group, Function<ColumnDescriptor, OffsetIndex> indexes, long groupRecords) {
    this.indexes = indexes;
    this.groupRecords = groupRecords;
    this.group = group;
  }

  @Override
  public PageReader getPageReader(ColumnDescriptor column) {
    PageReader pages = group.getPageReader(column);
    if (pages.getTotalValueCount() < group.getRowCount()) {
      throw new ParquetDecodingException("it has fewer records than it says in " + column);
    }
    return new PageReader() {
      @Override
      public @Nullable DictionaryPage readDictionaryPage() {
        return pages.readDictionaryPage();
      }

      @Override
      public long getTotalValueCount() {
        return pages.getTotalValueCount();
      }

      @Override
      public @Nullable DataPage readPage() {
        for (DataPage page = pages.readPage(); page != null; page = pages.readPage()) {
          if (column.getMaxRepetitionLevel() == 0 && !fitsIndex(column, page)) {
            throw new ParquetDecodingException(
                "the pages of " + column + " are not where their index says");
          }
          // An empty page is legal, but Parquet's reader would take a value from it.
          if (page.getValueCount() > 0) {
            return page;
          }
        }
        return null;
      }
    };
  }

  /** Asked for the index's count, a page of the second version would give its own. */
  private boolean fitsIndex(ColumnDescriptor column, DataPage page) {
    if (page.getFirstRowIndex().isEmpty()) {
      return true;
    }
    long first = page.getFirstRowIndex().get();
    OffsetIndex index = indexes.apply(column);
    return IntStream.range(0, index.getPageCount())
        .anyMatch(
            at ->
                index.getFirstRowIndex(at) == first
                    && index.getLastRowIndex(at, groupRecords) - first + 1 == page.getValueCount());
  }

  @Override
  public long getRowCount() {
    return group.getRowCount();
  }

  @Override
  public Optional<PrimitiveIterator.OfLong> getRowIndexes() {
    return group.getRowIndexes();
  }
}

package io.saltload.input.columnar;

import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.jspecify.annotations.Nullable;

/** A Parquet column's pages, with no file around them. */
final class ListedPages implements PageReader {
  private final @Nullable DictionaryPage dictionary;
  private final Iterator<DataPage> rest;
  private final long values;

  ListedPages(@Nullable DictionaryPage dictionary, List<DataPage> pages) {
    this.dictionary = dictionary;
    rest = pages.iterator();
    values = pages.stream().mapToLong(DataPage::getValueCount).sum();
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
}

package io.saltload.source.columnar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.ZeroIntegerValuesReader;
import org.jspecify.annotations.Nullable;

/**
 * Opens Parquet's decoders on one page after another of a column that does not repeat. Parquet's
 * own column reader puts a dozen calls around each value, which cost more than decoding it.
 */
final class ParquetPages {
  private static final int PASSED_AT_ONCE = 1024;

  final @Nullable Dictionary dictionary;

  /** The open page's values, without its nulls. */
  ValuesReader values = new ZeroIntegerValuesReader();

  boolean usesDictionary;

  private final ColumnDescriptor column;
  private final PageReader pages;
  private final @Nullable String writer;
  private final int fullLevel;
  private ValuesReader levels = values;
  private int left;
  private long pageEnd;

  /** Begins at this record of the row group. */
  ParquetPages(ColumnDescriptor column, PageReader pages, @Nullable String writer, long first)
      throws IOException {
    this.column = column;
    this.pages = pages;
    this.writer = writer;
    fullLevel = column.getMaxDefinitionLevel();
    DictionaryPage words = pages.readDictionaryPage();
    dictionary = words == null ? null : words.decode(column);
    DataPage page = nextPage();
    // Pages before the wanted record may have been left out, but never that record's own.
    pageEnd = Math.min(first, page.getFirstRowIndex().orElse(0L));
    long passing = first - pageEnd;
    open(page);
    boolean[] passed = new boolean[PASSED_AT_ONCE];
    while (passing > 0) {
      int records = (int) Math.min(passing, Math.min(passed.length, ready()));
      values.skip(readPresence(passed, records));
      passing -= records;
    }
  }

  /** Opens a page if need be, and returns how many records it has left. */
  int ready() throws IOException {
    while (left <= 0) {
      open(nextPage());
    }
    return left;
  }

  /** Notes which of the page's next records have a value, and counts those. */
  int readPresence(boolean[] present, int records) throws IOException {
    int count = 0;
    for (int i = 0; i < records; i++) {
      int level = levels.readInteger();
      if (level > fullLevel) {
        throw new IOException("the definition level " + level + " is impossible in " + column);
      }
      present[i] = level == fullLevel;
      count += present[i] ? 1 : 0;
    }
    left -= records;
    return count;
  }

  void readIds(int[] ids, int count) {
    for (int i = 0; i < count; i++) {
      ids[i] = values.readValueDictionaryId();
    }
  }

  private DataPage nextPage() throws IOException {
    DataPage page = pages.readPage();
    if (page == null) {
      throw new IOException("it has fewer records than it says in " + column);
    }
    return page;
  }

  private void open(DataPage page) throws IOException {
    if (page.getFirstRowIndex().orElse(pageEnd) != pageEnd) {
      throw new IOException("the pages of " + column + " are not where their index says");
    }
    left = page.getValueCount();
    pageEnd += left;
    if (page instanceof DataPageV1) {
      DataPageV1 whole = (DataPageV1) page;
      ByteBufferInputStream in = whole.getBytes().toInputStream();
      decoder(whole.getRlEncoding(), ValuesType.REPETITION_LEVEL, in);
      levels = decoder(whole.getDlEncoding(), ValuesType.DEFINITION_LEVEL, in);
      openValues(whole.getValueEncoding(), in);
    } else {
      DataPageV2 parts = (DataPageV2) page;
      BytesInput runs = parts.getDefinitionLevels();
      // The decoder expects their length before them, as in the first version.
      BytesInput sized = BytesInput.concat(BytesInput.fromInt((int) runs.size()), runs);
      levels = decoder(Encoding.RLE, ValuesType.DEFINITION_LEVEL, sized.toInputStream());
      openValues(parts.getDataEncoding(), parts.getData().toInputStream());
    }
  }

  private void openValues(Encoding encoding, ByteBufferInputStream in) throws IOException {
    ValuesReader previous = values;
    usesDictionary = encoding.usesDictionary();
    values = decoder(encoding, ValuesType.VALUES, in);
    // Before version 1.8, Parquet let a page's first string share a prefix with the page before.
    if (values instanceof RequiresPreviousReader
        && previous instanceof RequiresPreviousReader
        && CorruptDeltaByteArrays.requiresSequentialReads(writer, encoding)) {
      ((RequiresPreviousReader) values).setPreviousReader(previous);
    }
  }

  private ValuesReader decoder(Encoding encoding, ValuesType part, ByteBufferInputStream in)
      throws IOException {
    ValuesReader decoder =
        encoding.usesDictionary()
            ? encoding.getDictionaryBasedValuesReader(
                column, part, requireNonNull(dictionary, "a column lacks its dictionary"))
            : encoding.getValuesReader(column, part);
    decoder.initFromPage(left, in);
    return decoder;
  }
}

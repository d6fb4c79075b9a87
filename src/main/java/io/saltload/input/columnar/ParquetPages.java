package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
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
  static final int NULL_ID = -1;

  final @Nullable Dictionary dictionary;

  /** The open page's values, without its nulls. */
  ValuesReader values = new ZeroIntegerValuesReader();

  boolean usesDictionary;

  private final ColumnDescriptor column;
  private final PageReader pages;
  private final @Nullable String writer;
  private final int fullLevel;
  private ValuesReader levels = values;
  private boolean hasNoNull;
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
    while (passing > 0) {
      int records = (int) Math.min(passing, ready());
      values.skip(countValues(records));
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

  /** Moves over some of the page's records, and counts their values. */
  private int countValues(int records) throws IOException {
    int count = 0;
    for (int i = 0; i < records; i++) {
      count += nextHasValue() ? 1 : 0;
    }
    return count;
  }

  /** Moves to the page's next record. */
  boolean nextHasValue() throws IOException {
    left--;
    return hasNoNull || readLevel() == fullLevel;
  }

  private int readLevel() throws IOException {
    int level = levels.readInteger();
    if (level > fullLevel) {
      throw new IOException("the definition level " + level + " is impossible in " + column);
    }
    return level;
  }

  /** Reads the dictionary ids of the page's next records. */
  void readIds(int[] ids, int records) throws IOException {
    for (int i = 0; i < records; i++) {
      ids[i] = nextHasValue() ? readId() : NULL_ID;
    }
  }

  private int readId() throws IOException {
    int id = values.readValueDictionaryId();
    if (id < 0) {
      throw new IOException("the dictionary id " + id + " is impossible in " + column);
    }
    return id;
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
      openLevels(whole.getDlEncoding(), in);
      openValues(whole.getValueEncoding(), in);
    } else {
      DataPageV2 parts = (DataPageV2) page;
      BytesInput runs = parts.getDefinitionLevels();
      // The decoder expects their length before them, as in the first version.
      BytesInput sized = BytesInput.concat(BytesInput.fromInt((int) runs.size()), runs);
      openLevels(Encoding.RLE, sized.toInputStream());
      openValues(parts.getDataEncoding(), parts.getData().toInputStream());
    }
  }

  private void openLevels(Encoding encoding, ByteBufferInputStream in) throws IOException {
    hasNoNull = fullLevel == 0 || (encoding == Encoding.RLE && startsWith(in, levelsOfNoNull()));
    levels = decoder(encoding, ValuesType.DEFINITION_LEVEL, in);
  }

  /** The length of one run, and the run: a full level for each of the page's records. */
  private byte[] levelsOfNoNull() throws IOException {
    BytesInput run =
        BytesInput.concat(
            BytesInput.fromUnsignedVarInt(left << 1),
            BytesInput.from(new byte[] {(byte) fullLevel}));
    return BytesInput.concat(BytesInput.fromInt((int) run.size()), run)
        .toInputStream()
        .readAllBytes();
  }

  private static boolean startsWith(ByteBufferInputStream in, byte[] head) throws IOException {
    in.mark(head.length);
    byte[] found = in.readNBytes(head.length);
    in.reset();
    return Arrays.equals(found, head);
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

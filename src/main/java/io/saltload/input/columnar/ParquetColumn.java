package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.function.IntSupplier;
import org.apache.hadoop.io.DataOutputBuffer;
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
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One column of single values, as text. Each entry of its dictionary is printed once, and many are
 * looked up at a time, so that the waits for memory overlap. Parquet's reader of records can do
 * neither.
 */
final class ParquetColumn {
  private static final int VALUES_AT_ONCE = 128;

  /** The texts of a larger dictionary are not kept, as they would take its memory again. */
  private static final int LARGEST_DICTIONARY = 4 << 20;

  /** Where the current value's text lies. It is only lent. */
  byte[] text = {};

  int start;
  int length;

  private final ColumnDescriptor column;
  private final PrimitiveTypeName stored;
  private final PageReader pages;
  private final @Nullable String writer;
  private final @Nullable Dictionary dictionary;
  private final ParquetScalars scalars;
  private byte[] printed = {};

  /** The entries that have been printed, after one unused byte. */
  private final DataOutputBuffer words = new DataOutputBuffer();

  /** By entry: its start among those and its length, 32 bits each; or 0. */
  private final long[] places;

  private IntSupplier levels = () -> 0;
  private @Nullable ValuesReader values;
  private boolean looksUp;
  private int leftInPage;

  /** The next values: whether each is there, and its place or the bits of its number. */
  private final boolean[] present = new boolean[VALUES_AT_ONCE];

  private final long[] numbers = new long[VALUES_AT_ONCE];
  private final byte[] firstBytes = new byte[VALUES_AT_ONCE];
  private int at;
  private int filled;
  private long lastNumber;

  /** Starts at a record of the row group, which its first page holds. */
  ParquetColumn(
      ColumnDescriptor column,
      PageReader pages,
      @Nullable String writer,
      OldCalendar oldCalendar,
      long firstRecord)
      throws IOException {
    this.writer = writer;
    this.column = column;
    this.pages = pages;
    stored = column.getPrimitiveType().getPrimitiveTypeName();
    scalars =
        new ParquetScalars(
            column.getPrimitiveType(),
            oldCalendar,
            value -> printed = ValueText.of(requireNonNull(value)));
    DictionaryPage entries = pages.readDictionaryPage();
    dictionary = entries == null ? null : entries.getEncoding().initDictionary(column, entries);
    places =
        new long
            [entries == null || entries.getUncompressedSize() > LARGEST_DICTIONARY
                ? 0
                : entries.getDictionarySize()];
    words.write(0);
    for (long record = openPage(); record < firstRecord; record++) {
      next();
    }
  }

  /** Moves to the next value, and returns false if that is null. */
  boolean next() throws IOException {
    if (at == filled) {
      fill();
    }
    long number = numbers[at];
    if (!present[at++]) {
      return false;
    }
    if (looksUp) {
      text = words.getData();
      start = (int) (number >> Integer.SIZE);
      length = (int) number;
      return true;
    }
    if (stored.javaType == Binary.class) {
      scalars.addBinary(requireNonNull(values).readBytes());
    } else if (printed.length == 0 || number != lastNumber) {
      print(number);
    }
    text = printed;
    start = 0;
    length = printed.length;
    return true;
  }

  private void print(long number) {
    lastNumber = number;
    switch (stored) {
      case DOUBLE:
        printed = ValueText.ofDouble(Double.longBitsToDouble(number));
        break;
      case FLOAT:
        scalars.addFloat(Float.intBitsToFloat((int) number));
        break;
      case INT32:
        scalars.addInt((int) number);
        break;
      case INT64:
        scalars.addLong(number);
        break;
      default:
        scalars.addBoolean(number != 0);
    }
  }

  private void fill() throws IOException {
    if (leftInPage == 0) {
      openPage();
    }
    at = 0;
    filled = Math.min(leftInPage, VALUES_AT_ONCE);
    leftInPage -= filled;
    ValuesReader page = requireNonNull(values);
    for (int i = 0; i < filled; i++) {
      int level = levels.getAsInt();
      if (level < 0 || level > column.getMaxDefinitionLevel()) {
        throw new ParquetDecodingException(column + " has the impossible level " + level);
      }
      present[i] = level == column.getMaxDefinitionLevel();
      numbers[i] = !present[i] ? 0 : looksUp ? page.readValueDictionaryId() : readNumber(page);
    }
    if (looksUp) {
      lookUp();
    }
  }

  private void lookUp() throws IOException {
    for (int i = 0; i < filled; i++) {
      if (present[i]) {
        int entry = (int) numbers[i];
        numbers[i] = places[entry] != 0 ? places[entry] : learn(entry);
      }
    }
    // Only to fetch the texts into the processor's cache.
    byte[] all = words.getData();
    for (int i = 0; i < filled; i++) {
      firstBytes[i] = all[Math.min(all.length - 1, (int) (numbers[i] >> Integer.SIZE))];
    }
  }

  private long learn(int entry) throws IOException {
    Dictionary entries = requireNonNull(dictionary);
    switch (stored) {
      case DOUBLE:
        print(Double.doubleToRawLongBits(entries.decodeToDouble(entry)));
        break;
      case FLOAT:
        print(Float.floatToRawIntBits(entries.decodeToFloat(entry)));
        break;
      case INT32:
        print(entries.decodeToInt(entry));
        break;
      case INT64:
        print(entries.decodeToLong(entry));
        break;
      default:
        scalars.addBinary(entries.decodeToBinary(entry));
    }
    places[entry] = (long) words.getLength() << Integer.SIZE | printed.length;
    words.write(printed);
    return places[entry];
  }

  /** Leaves bytes to be read one value at a time. */
  private long readNumber(ValuesReader page) {
    switch (stored) {
      case DOUBLE:
        return Double.doubleToRawLongBits(page.readDouble());
      case FLOAT:
        return Float.floatToRawIntBits(page.readFloat());
      case INT32:
        return page.readInteger();
      case INT64:
        return page.readLong();
      case BOOLEAN:
        return page.readBoolean() ? 1 : 0;
      default:
        return 0;
    }
  }

  /** Returns the record that the page starts with, if the index of pages has told. */
  private long openPage() throws IOException {
    DataPage page = pages.readPage();
    if (page == null) {
      throw new ParquetDecodingException("it has fewer records than it says in " + column);
    }
    leftInPage = page.getValueCount();
    if (page instanceof DataPageV1) {
      DataPageV1 first = (DataPageV1) page;
      ByteBufferInputStream in = first.getBytes().toInputStream();
      first
          .getRlEncoding()
          .getValuesReader(column, ValuesType.REPETITION_LEVEL)
          .initFromPage(leftInPage, in);
      ValuesReader definitions =
          first.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL);
      definitions.initFromPage(leftInPage, in);
      levels = definitions::readInteger;
      openValues(first.getValueEncoding(), in);
    } else {
      DataPageV2 second = (DataPageV2) page;
      // The reader of levels expects their length in front, as the first version has it.
      BytesInput definitions = second.getDefinitionLevels();
      ValuesReader reader = Encoding.RLE.getValuesReader(column, ValuesType.DEFINITION_LEVEL);
      reader.initFromPage(
          leftInPage,
          BytesInput.concat(BytesInput.fromInt((int) definitions.size()), definitions)
              .toInputStream());
      levels = reader::readInteger;
      openValues(second.getDataEncoding(), second.getData().toInputStream());
    }
    return page.getFirstRowIndex().orElse(0L);
  }

  private void openValues(Encoding encoding, ByteBufferInputStream in) throws IOException {
    looksUp = encoding.usesDictionary() && places.length > 0;
    if (encoding.usesDictionary() && dictionary == null) {
      throw new ParquetDecodingException("the dictionary of " + column + " is missing");
    }
    ValuesReader reader =
        encoding.usesDictionary()
            ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
            : encoding.getValuesReader(column, ValuesType.VALUES);
    // Old writers went on from the last value of the page before.
    if (values instanceof RequiresPreviousReader
        && CorruptDeltaByteArrays.requiresSequentialReads(writer, encoding)) {
      ((RequiresPreviousReader) reader).setPreviousReader(values);
    }
    reader.initFromPage(leftInPage, in);
    values = reader;
  }
}

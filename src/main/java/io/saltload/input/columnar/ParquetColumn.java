package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.function.IntSupplier;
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
 * One column of single values, as text. Its numbers are decoded many at a time, which Parquet's
 * reader of records cannot do, so that their looks into a large dictionary overlap.
 */
final class ParquetColumn {
  private static final int VALUES_AT_ONCE = 128;

  private final ColumnDescriptor column;
  private final PrimitiveTypeName stored;
  private final PageReader pages;
  private final @Nullable String writer;
  private final @Nullable Dictionary dictionary;
  private final ParquetScalars scalars;
  private IntSupplier levels = () -> 0;
  private @Nullable ValuesReader values;
  private int leftInPage;

  /** The decoded values: whether each is there, and the bits of a number. */
  private final boolean[] present = new boolean[VALUES_AT_ONCE];

  private final long[] numbers = new long[VALUES_AT_ONCE];
  private int at;
  private int filled;
  private byte @Nullable [] text;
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
            value -> text = ValueText.of(requireNonNull(value)));
    DictionaryPage words = pages.readDictionaryPage();
    dictionary = words == null ? null : words.getEncoding().initDictionary(column, words);
    for (long record = openPage(); record < firstRecord; record++) {
      next();
    }
  }

  byte @Nullable [] next() throws IOException {
    if (at == filled) {
      fill();
    }
    long number = numbers[at];
    if (!present[at++]) {
      return null;
    }
    if (stored.javaType == Binary.class) {
      scalars.addBinary(requireNonNull(values).readBytes());
    } else if (text == null || number != lastNumber) {
      lastNumber = number;
      print(number);
    }
    return text;
  }

  private void print(long number) {
    switch (stored) {
      case DOUBLE:
        text = ValueText.ofDouble(Double.longBitsToDouble(number));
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
    for (int i = 0; i < filled; i++) {
      int level = levels.getAsInt();
      if (level < 0 || level > column.getMaxDefinitionLevel()) {
        throw new ParquetDecodingException(column + " has the impossible level " + level);
      }
      present[i] = level == column.getMaxDefinitionLevel();
    }
    for (int i = 0; i < filled && stored.javaType != Binary.class; i++) {
      numbers[i] = present[i] ? readNumber(requireNonNull(values)) : 0;
    }
  }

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
      default:
        return page.readBoolean() ? 1 : 0;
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

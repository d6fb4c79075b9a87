package io.saltload.source.columnar;

import static java.util.Objects.requireNonNull;

import org.apache.parquet.column.Dictionary;

/**
 * A column's doubles, printed a batch at a time. Measurements make large dictionaries and visit
 * them at random, so their text costs more to fetch from memory than to print again.
 */
final class ParquetDoubles implements ParquetColumn.Values {
  private final ParquetPages pages;
  private final int[] ids;
  private final double[] numbers;
  private final byte[] text;

  /** Where each number's text starts, and then where the last one's ends. */
  private final int[] starts;

  ParquetDoubles(ParquetPages pages, int batch) {
    this.pages = pages;
    ids = new int[batch];
    numbers = new double[batch];
    text = new byte[batch * QuickText.LONGEST_DOUBLE];
    starts = new int[batch + 1];
  }

  @Override
  public void read(int count) {
    if (pages.usesDictionary) {
      lookUp(count);
    } else {
      decode(count);
    }
    for (int i = 0; i < count; i++) {
      starts[i + 1] = QuickText.print(numbers[i], text, starts[i]);
    }
  }

  /** In a loop of their own, the lookups wait for memory side by side. */
  private void lookUp(int count) {
    Dictionary dictionary = requireNonNull(pages.dictionary);
    pages.readIds(ids, count);
    for (int i = 0; i < count; i++) {
      numbers[i] = dictionary.decodeToDouble(ids[i]);
    }
  }

  private void decode(int count) {
    for (int i = 0; i < count; i++) {
      numbers[i] = pages.values.readDouble();
    }
  }

  @Override
  public void addTo(FlatRecord record, int column, int value) {
    record.addText(column, text, starts[value], starts[value + 1], null);
  }
}

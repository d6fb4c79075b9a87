package io.saltload.source.columnar;

import java.io.IOException;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** A top-level column of single values, read as text, a batch of records at a time. */
final class ParquetColumn {
  /** The values of a batch, without its nulls. */
  interface Values {
    /** Reads this many from the open page. */
    void read(int count);

    /** Takes the batch's values in order. */
    void addTo(FlatRecord record, int column, int value);
  }

  /** Few enough that a batch of every column stays in the processor's cache. */
  private static final int BATCHED_RECORDS = 256;

  /** Shared out among a file's columns, so that a wide one takes no more memory. */
  private static final int BATCHED_VALUES = 1 << 15;

  private final ParquetPages pages;
  private final Values values;
  private final boolean[] present;
  private int nextValue;

  ParquetColumn(PrimitiveType type, ParquetPages pages, int columnsInAll, boolean oldCalendar) {
    this.pages = pages;
    present = new boolean[Math.min(BATCHED_RECORDS, 1 + BATCHED_VALUES / columnsInAll)];
    values =
        type.getPrimitiveTypeName() == PrimitiveTypeName.DOUBLE
            ? new ParquetDoubles(pages, present.length)
            : new ParquetWords(type, pages, present.length, columnsInAll, oldCalendar);
  }

  /** Returns how many records the next batch can have. */
  int ready() throws IOException {
    return Math.min(present.length, pages.ready());
  }

  void readBatch(int records) throws IOException {
    values.read(pages.readPresence(present, records));
    nextValue = 0;
  }

  /** Takes the batch's records in order. */
  void addNext(FlatRecord record, int column, int inBatch) {
    if (present[inBatch]) {
      values.addTo(record, column, nextValue++);
    } else {
      record.add(column, null);
    }
  }
}

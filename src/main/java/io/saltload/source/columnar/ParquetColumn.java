package io.saltload.source.columnar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A top-level column of single values, read as text. It prints a dictionary's words once. */
final class ParquetColumn extends ParquetScalars {
  /** These two are shared out among a file's columns, so that a wide one takes no more memory. */
  private static final int BATCHED_VALUES = 4096;

  private static final int KEPT_WORDS = 1 << 18;

  private final ValueText printer = new ValueText();
  private final byte[] digits = new byte[QuickText.LONGEST_DOUBLE];
  private final ParquetPages pages;
  private final boolean[] present;
  private final int[] ids;
  private final double @Nullable [] doubles;
  private final @Nullable Text[] words;
  private Text latest = new Text(digits, null);
  private int records;
  private int nextRecord;
  private int nextValue;

  ParquetColumn(PrimitiveType type, ParquetPages pages, int columnsInAll, boolean oldCalendar) {
    super(type, oldCalendar);
    this.pages = pages;
    present = new boolean[1 + BATCHED_VALUES / columnsInAll];
    ids = new int[present.length];
    // Measurements have so many words that printing one is quicker than fetching its text.
    doubles =
        type.getPrimitiveTypeName() == PrimitiveTypeName.DOUBLE ? new double[ids.length] : null;
    int kept = pages.dictionary == null || doubles != null ? 0 : pages.dictionary.getMaxId() + 1;
    words = new Text[Math.min(kept, KEPT_WORDS / columnsInAll)];
  }

  void addNext(FlatRecord record, int column) throws IOException {
    if (nextRecord == records) {
      readBatch();
    }
    if (!present[nextRecord++]) {
      record.add(column, null);
    } else if (doubles != null) {
      record.addText(column, digits, QuickText.put(doubles[nextValue++], digits), null);
    } else {
      Text text = pages.usesDictionary ? word(ids[nextValue++]) : plainValue();
      record.addText(column, text.bytes, text.bytes.length, text.instant);
    }
  }

  private void readBatch() throws IOException {
    records = Math.min(present.length, pages.ready());
    int values = pages.readPresence(present, records);
    if (pages.usesDictionary) {
      pages.readIds(ids, values);
    }
    if (doubles != null) {
      pages.readDoubles(ids, doubles, values);
    }
    nextRecord = 0;
    nextValue = 0;
  }

  private Text word(int id) {
    Text kept = id < words.length ? words[id] : null;
    if (kept != null) {
      return kept;
    }
    addWord(requireNonNull(pages.dictionary), id);
    if (id < words.length) {
      words[id] = latest;
    }
    return latest;
  }

  private Text plainValue() {
    addFrom(pages.values);
    return latest;
  }

  @Override
  void accept(Object value) {
    latest = new Text(printer.of(value), value instanceof Instant ? (Instant) value : null);
  }

  private static final class Text {
    final byte[] bytes;
    final @Nullable Instant instant;

    Text(byte[] bytes, @Nullable Instant instant) {
      this.bytes = bytes;
      this.instant = instant;
    }
  }
}

package io.saltload.source.columnar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** A top-level column of single values, read as text. It prints a dictionary's words once. */
final class ParquetColumn extends ParquetScalars {
  /** These two are shared out among a file's columns, so that a wide one takes no more memory. */
  private static final int BATCHED_VALUES = 1 << 15;

  private static final int KEPT_WORDS = 1 << 19;

  private final ValueText printer = new ValueText();
  private final ParquetPages pages;
  private final PrintedWords words;
  private final boolean[] present;
  private final int[] ids;
  private final long[] places;
  private byte[] latest = {};
  private @Nullable Instant latestInstant;
  private int nextValue;

  ParquetColumn(PrimitiveType type, ParquetPages pages, int columnsInAll, boolean oldCalendar) {
    super(type, oldCalendar);
    this.pages = pages;
    present = new boolean[1 + BATCHED_VALUES / columnsInAll];
    ids = new int[present.length];
    places = new long[present.length];
    int known = pages.dictionary == null ? 0 : pages.dictionary.getMaxId() + 1;
    words = new PrintedWords(known, KEPT_WORDS / columnsInAll);
  }

  /** Returns how many records the next batch can have. */
  int ready() throws IOException {
    return Math.min(present.length, pages.ready());
  }

  void readBatch(int records) throws IOException {
    int values = pages.readPresence(present, records);
    nextValue = 0;
    if (pages.usesDictionary) {
      pages.readIds(ids, values);
      for (int i = 0; i < values; i++) {
        long place = words.placeOf(ids[i]);
        places[i] = place != PrintedWords.NOWHERE ? place : keep(ids[i]);
      }
    }
  }

  private long keep(int id) {
    if (!words.hasRoomFor(id)) {
      return PrintedWords.NOWHERE;
    }
    addWord(requireNonNull(pages.dictionary), id);
    return words.keep(id, latest, latestInstant);
  }

  /** Takes the batch's records in order. */
  void addNext(FlatRecord record, int column, int inBatch) {
    if (!present[inBatch]) {
      record.add(column, null);
      return;
    }
    int value = nextValue++;
    if (pages.usesDictionary && places[value] != PrintedWords.NOWHERE) {
      words.addTo(record, column, ids[value], places[value]);
      return;
    }
    if (pages.usesDictionary) {
      addWord(requireNonNull(pages.dictionary), ids[value]);
    } else {
      addFrom(pages.values);
    }
    record.addText(column, latest, 0, latest.length, latestInstant);
  }

  @Override
  void accept(Object value) {
    latest = printer.of(value);
    latestInstant = value instanceof Instant ? (Instant) value : null;
  }
}

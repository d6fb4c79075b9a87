package io.saltload.source.columnar;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** A column's values, other than doubles. It prints a dictionary's words once. */
final class ParquetWords extends ParquetScalars implements ParquetColumn.Values {
  /** Shared out among a file's columns, so that a wide one takes no more memory. */
  private static final int KEPT_WORDS = 1 << 19;

  private final ValueText printer = new ValueText();
  private final ParquetPages pages;
  private final PrintedWords words;
  private final int[] ids;
  private final long[] places;
  private byte[] latest = {};
  private @Nullable Instant latestInstant;

  ParquetWords(
      PrimitiveType type, ParquetPages pages, int batch, int columnsInAll, boolean oldCalendar) {
    super(type, oldCalendar);
    this.pages = pages;
    ids = new int[batch];
    places = new long[batch];
    int known = pages.dictionary == null ? 0 : pages.dictionary.getMaxId() + 1;
    words = new PrintedWords(known, KEPT_WORDS / columnsInAll);
  }

  @Override
  public void read(int count) {
    if (pages.usesDictionary) {
      pages.readIds(ids, count);
      for (int i = 0; i < count; i++) {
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

  @Override
  public void addTo(FlatRecord record, int column, int value) {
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

package io.saltload.source.columnar;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column of single values, read as text. It prints a dictionary's words once, and looks
 * them up in batches, so that the processor waits for many at a time.
 */
final class ParquetColumn extends ParquetScalars {
  /** These two are shared out among a file's columns, so that a wide one takes no more memory. */
  private static final int BATCHED_VALUES = 4096;

  private static final int KEPT_WORDS = 1 << 20;

  private static final int BATCH_BYTES = 16 << 10;
  private static final int NO_WORD = -1;

  private final ValueText text = new ValueText();
  private final ColumnDescriptor column;
  private final int mostWords;
  private final @Nullable Object[] batch;
  private final int[] ids;
  private @Nullable ColumnReader reader;
  private @Nullable Dictionary dictionary;
  private @Nullable Object[] words = {};
  private long unread;
  private int at;
  private int filled;
  private long filledBytes;

  ParquetColumn(ColumnDescriptor column, int columnsInAll, boolean oldCalendar) {
    super(column.getPrimitiveType(), oldCalendar);
    this.column = column;
    mostWords = KEPT_WORDS / columnsInAll;
    batch = new Object[1 + BATCHED_VALUES / columnsInAll];
    ids = new int[batch.length];
  }

  /** Opens the pages of so many records, and passes over the first of them. */
  void start(ColumnReadStore pages, long records, long passed) {
    reader = pages.getColumnReader(column);
    unread = records - passed;
    for (long i = 0; i < passed; i++) {
      if (hasValue(reader)) {
        reader.skip();
      }
      reader.consume();
    }
  }

  /** Returns null, an instant or text. */
  @Nullable Object next() {
    if (at == filled) {
      fill(requireNonNull(reader));
      lookUp();
      at = 0;
    }
    return batch[at++];
  }

  private void fill(ColumnReader from) {
    int most = (int) Math.min(batch.length, unread);
    filledBytes = 0;
    for (at = 0; at < most && filledBytes < BATCH_BYTES; at++) {
      ids[at] = NO_WORD;
      batch[at] = null;
      if (hasValue(from)) {
        from.writeCurrentValueToConverter();
      }
      from.consume();
    }
    filled = at;
    unread -= filled;
  }

  private boolean hasValue(ColumnReader from) {
    int level = from.getCurrentDefinitionLevel();
    if (level > column.getMaxDefinitionLevel()) {
      throw new ParquetDecodingException("Impossible definition level " + level + " in " + column);
    }
    return level == column.getMaxDefinitionLevel();
  }

  private void lookUp() {
    for (int i = 0; i < filled; i++) {
      int id = ids[i];
      if (id != NO_WORD) {
        Object word = id < words.length ? words[id] : null;
        // Asking for its length fetches the word now, beside the others.
        filledBytes += word instanceof byte[] ? ((byte[]) word).length : 0;
        batch[i] = word != null ? word : print(id, i);
      }
    }
  }

  private @Nullable Object print(int id, int place) {
    at = place;
    addWord(requireNonNull(dictionary), id);
    if (id < words.length) {
      words[id] = batch[at];
    }
    return batch[at];
  }

  @Override
  void accept(Object value) {
    if (value instanceof Instant) {
      batch[at] = value;
    } else {
      keep(text.of(value));
    }
  }

  @Override
  public void addDouble(double value) {
    keep(text.ofDouble(value));
  }

  private void keep(byte[] printed) {
    batch[at] = printed;
    filledBytes += printed.length;
  }

  @Override
  public boolean hasDictionarySupport() {
    return true;
  }

  @Override
  public void setDictionary(Dictionary newDictionary) {
    dictionary = newDictionary;
    words = new Object[Math.min(mostWords, newDictionary.getMaxId() + 1)];
  }

  @Override
  public void addValueFromDictionary(int id) {
    ids[at] = id;
  }
}

package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;

import io.saltload.input.TextColumn;
import java.io.IOException;
import java.time.Instant;
import org.apache.parquet.schema.PrimitiveType;

/**
 * A top-level column of single values, read as text, a batch of records at a time. It prints a
 * dictionary's words once, as far as it has room for them. Long strings end a batch early, as a
 * page may hold many in few bytes.
 */
final class ParquetColumn extends ParquetScalars {
  /** Few enough that a batch of every column stays in the processor's cache. */
  private static final int BATCHED_RECORDS = 256;

  // These are shared out among a file's columns, so that a wide one takes no more memory.
  private static final int BATCHED_VALUES = 1 << 15;
  private static final int KEPT_WORDS = 1 << 20;
  private static final int KEPT_BYTES = 16 << 20;

  final TextColumn batch;

  private final ValueText printer = new ValueText();
  private final byte[] digits = new byte[QuickText.LONGEST_DOUBLE];
  private final ParquetPages pages;
  private final int capacity;

  /** The codes of the dictionary's first words, once they have been met. */
  private final long[] words;

  /** Ids that were read ahead, and their codes as far as they are known. */
  private final int[] ids;

  private final long[] found;
  private int idCount;
  private int nextId;
  private long latest;

  ParquetColumn(PrimitiveType type, ParquetPages pages, int columnsInAll, boolean oldCalendar) {
    super(type, oldCalendar);
    this.pages = pages;
    capacity = Math.min(BATCHED_RECORDS, 1 + BATCHED_VALUES / columnsInAll);
    batch = new TextColumn(capacity, KEPT_BYTES / columnsInAll);
    int known = pages.dictionary == null ? 0 : pages.dictionary.getMaxId() + 1;
    words = new long[Math.min(known, KEPT_WORDS / columnsInAll)];
    ids = new int[capacity];
    found = new long[capacity];
  }

  /** Reads a batch if the last is used up, and returns how many records it has left. */
  int ready() throws IOException {
    if (batch.left() == 0) {
      batch.clear();
      readBatch();
    }
    return batch.left();
  }

  private void readBatch() throws IOException {
    if (nextId == idCount) {
      int records = Math.min(capacity, pages.ready());
      if (!pages.usesDictionary) {
        addValues(records);
        return;
      }
      pages.readIds(ids, records);
      lookUp(records);
    }
    addWords();
  }

  private void addValues(int records) throws IOException {
    for (int i = 0; i < records && !batch.isFull(); i++) {
      latest = TextColumn.NONE;
      if (pages.nextHasValue()) {
        addFrom(pages.values);
      }
      batch.add(latest);
    }
  }

  /** In a loop of their own, the lookups wait for memory side by side. */
  private void lookUp(int records) {
    for (int i = 0; i < records; i++) {
      found[i] = keptCode(ids[i]);
    }
    idCount = records;
    nextId = 0;
  }

  private long keptCode(int id) {
    return id >= 0 && id < words.length ? words[id] : TextColumn.NONE;
  }

  private void addWords() {
    int next = nextId;
    for (boolean full = false; next < idCount && !full; next++) {
      if (found[next] == TextColumn.NONE && ids[next] != ParquetPages.NULL_ID) {
        found[next] = codeOfWord(ids[next]);
        full = batch.isFull();
      }
    }
    batch.addAll(found, nextId, next);
    nextId = next;
  }

  private long codeOfWord(int id) {
    latest = keptCode(id);
    if (latest == TextColumn.NONE) {
      addWord(requireNonNull(pages.dictionary), id);
      if (id < words.length && batch.keep(latest)) {
        words[id] = latest;
      }
    }
    return latest;
  }

  @Override
  public void addDouble(double value) {
    latest = batch.codeOf(digits, QuickText.print(value, digits));
  }

  @Override
  void accept(Object value) {
    byte[] text = printer.of(value);
    latest =
        value instanceof Instant
            ? batch.codeOf(text, (Instant) value)
            : batch.codeOf(text, text.length);
  }
}

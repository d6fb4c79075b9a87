package io.saltload.input;

import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A batch of one column's values as text, which records take in turn. Each value is a code. A
 * positive code is the text itself, of up to 8 bytes as most measurements are, so that a reader can
 * remember many and fetch each in one step. A negative code is a place in the column's one array.
 */
public final class TextColumn {
  /** The code of a null. */
  public static final long NONE = 0;

  /** Marks a place whose text is followed by the epoch milliseconds that it spells. */
  private static final long INSTANT = 1L << 31;

  private final long[] codes;
  private final int room;

  /** The kept text, and then the batch's. */
  private byte[] text = {};

  private int kept;
  private int used;
  private int count;
  private int next;
  private long current;

  /** Keeps up to {@code room} bytes of text, beside a quarter as many for a batch. */
  public TextColumn(int capacity, int room) {
    codes = new long[capacity];
    this.room = room;
  }

  /** Returns a column that stays at one value, or at null. */
  static TextColumn constant(byte @Nullable [] value) {
    TextColumn column = new TextColumn(0, 0);
    column.current = value == null ? NONE : column.codeOf(value, value.length);
    return column;
  }

  /** Ends a batch, and with it the codes that were not kept. */
  public void clear() {
    boolean grewForLongValue = text.length / 3 > room;
    text = grewForLongValue ? Arrays.copyOf(text, kept) : text;
    used = kept;
    count = 0;
    next = 0;
  }

  /** Returns the code of an array's first bytes. */
  public long codeOf(byte[] word, int length) {
    // The last byte must show where the text ends, and leave the sign alone.
    if (length == 0 || length > Long.BYTES || word[length - 1] <= 0) {
      return ~store(word, length, 0);
    }
    long code = 0;
    for (int i = length - 1; i >= 0; i--) {
      code = code << Byte.SIZE | Byte.toUnsignedInt(word[i]);
    }
    return code;
  }

  /** Returns the code of an instant's text, which a load then need not read. */
  public long codeOf(byte[] word, Instant instant) {
    long place = store(word, word.length, Long.BYTES);
    Fields.LONGS.set(text, used - Long.BYTES, Fields.millisOf(instant));
    return ~(place | INSTANT);
  }

  private long store(byte[] word, int length, int spare) {
    int start = used;
    used = Math.addExact(start, length + spare);
    text = used > text.length ? Arrays.copyOf(text, Math.max(used, 2 * start)) : text;
    System.arraycopy(word, 0, text, start, length);
    return (long) start << Integer.SIZE | length;
  }

  /** Lets the codes so far serve later batches too, or returns false if the latest has no room. */
  public boolean keep(long code) {
    kept = code < 0 && used <= room ? used : kept;
    return code > 0 || used <= room;
  }

  /** Tells whether the batch has text enough, however few its values. */
  public boolean isFull() {
    return used - kept > room / 4;
  }

  public void add(long code) {
    codes[count++] = code;
  }

  /** Adds codes from {@code start} up to, but without, {@code end}. */
  public void addAll(long[] more, int start, int end) {
    System.arraycopy(more, start, codes, count, end - start);
    count += end - start;
  }

  /** Returns how many values no record has taken. */
  public int left() {
    return count - next;
  }

  /** Makes the next value the current one, which the methods below describe. */
  void advance() {
    current = codes[next++];
  }

  public boolean isNull() {
    return current == NONE;
  }

  /** Returns the text's length in bytes; 0 for a null. */
  public int length() {
    return current < 0
        ? (int) (~current & (INSTANT - 1))
        : Long.BYTES - Long.numberOfLeadingZeros(current) / Byte.SIZE;
  }

  /** Returns where text that is not short starts in the array. */
  private int start() {
    return (int) (~current >>> Integer.SIZE);
  }

  /** Returns an instant's epoch milliseconds, or else the least long. */
  public long millis() {
    return isInstant() ? (long) Fields.LONGS.get(text, start() + length()) : Fields.NO_TIME;
  }

  private boolean isInstant() {
    return current < 0 && (~current & INSTANT) != 0;
  }

  /** Copies the text, and may overwrite up to 8 bytes after it. */
  public void copyTo(byte[] target, int at) {
    if (current >= 0) {
      Fields.LONGS.set(target, at, current);
    } else {
      System.arraycopy(text, start(), target, at, length());
    }
  }

  void addTo(Fields record) {
    if (current > 0) {
      record.addShort(current);
    } else if (isNull()) {
      record.addNull();
    } else {
      record.add(text, start(), start() + length());
      if (isInstant()) {
        record.lastMeans(millis());
      }
    }
  }
}

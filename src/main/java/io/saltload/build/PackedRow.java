package io.saltload.build;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row as one array, from the mapper to the HFile writer.
 *
 * <pre>
 * head:  key length (2 bytes), key, piece (4), lines above the record in its piece (8)
 * cells: column number + 1, or 0 and then family and qualifier; value
 * </pre>
 *
 * Numbers in cells are variable-length, and each text follows its length. Cells are in HBase's
 * order.
 */
final class PackedRow {
  static final int KEY_OFFSET = Short.BYTES;
  private static final int ORIGIN_BYTES = Integer.BYTES + Long.BYTES;

  private PackedRow() {}

  static int headLength(int keyLength) {
    return KEY_OFFSET + keyLength + ORIGIN_BYTES;
  }

  static int keyLength(byte[] row) {
    return keyLength(row, 0);
  }

  private static int keyLength(byte[] bytes, int offset) {
    return (bytes[offset] & 0xFF) << 8 | (bytes[offset + 1] & 0xFF);
  }

  static byte[] key(byte[] row) {
    return Arrays.copyOfRange(row, KEY_OFFSET, KEY_OFFSET + keyLength(row));
  }

  static byte[] head(byte[] row) {
    return Arrays.copyOf(row, headLength(keyLength(row)));
  }

  static int bucket(byte[] row) {
    return (row[KEY_OFFSET] - '0') * 10 + (row[KEY_OFFSET + 1] - '0');
  }

  static int piece(byte[] row) {
    return ByteBuffer.wrap(row).getInt(KEY_OFFSET + keyLength(row));
  }

  static long linesBefore(byte[] row) {
    return ByteBuffer.wrap(row).getLong(KEY_OFFSET + keyLength(row) + Integer.BYTES);
  }

  /** Orders rows by key, then by where their records stood. */
  static int compare(byte[] a, byte[] b) {
    return compare(a, 0, b, 0);
  }

  static int compare(byte[] a, int aOffset, byte[] b, int bOffset) {
    int aEnd = aOffset + KEY_OFFSET + keyLength(a, aOffset);
    int bEnd = bOffset + KEY_OFFSET + keyLength(b, bOffset);
    int order =
        Arrays.compareUnsigned(a, aOffset + KEY_OFFSET, aEnd, b, bOffset + KEY_OFFSET, bEnd);
    return order != 0
        ? order
        : Arrays.compareUnsigned(a, aEnd, aEnd + ORIGIN_BYTES, b, bEnd, bEnd + ORIGIN_BYTES);
  }

  static boolean sameKey(byte[] a, byte[] b) {
    return Arrays.equals(a, 0, KEY_OFFSET + keyLength(a), b, 0, KEY_OFFSET + keyLength(b));
  }

  /** Returns whether a row's key lies below the end of a range, which is unbounded if empty. */
  static boolean isBelow(byte[] row, byte[] end) {
    return end.length == 0
        || Arrays.compareUnsigned(row, KEY_OFFSET, KEY_OFFSET + keyLength(row), end, 0, end.length)
            < 0;
  }

  /** Returns what stands for a column in a row: its number in the dictionary, or else its name. */
  static byte[] tag(Column column, List<Column> dictionary) {
    int number = Math.max(0, Collections.binarySearch(dictionary, column) + 1);
    byte[] tag = new byte[3 * 5 + column.family.length + column.qualifier.length];
    int end = putNumber(tag, 0, number);
    if (number == 0) {
      end = putText(tag, end, column.family, 0, column.family.length);
      end = putText(tag, end, column.qualifier, 0, column.qualifier.length);
    }
    return Arrays.copyOf(tag, end);
  }

  static int textLength(int length) {
    return length + (Integer.SIZE + 6 - Integer.numberOfLeadingZeros(length | 1)) / 7;
  }

  static int putText(byte[] row, int at, byte[] text, int offset, int length) {
    int start = putNumber(row, at, length);
    System.arraycopy(text, offset, row, start, length);
    return start + length;
  }

  private static int putNumber(byte[] row, int offset, int number) {
    int at = offset;
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      row[at++] = (byte) (rest | 0x80);
    }
    row[at] = (byte) rest;
    return at + 1;
  }

  /**
   * Returns the first column in which two rows' non-empty cells differ, or null if there is none.
   */
  static @Nullable Column firstDifference(byte[] a, byte[] b, List<Column> dictionary) {
    Cells left = new Cells(a, dictionary);
    Cells right = new Cells(b, dictionary);
    while (true) {
      boolean moreLeft = left.nextNonEmpty();
      boolean moreRight = right.nextNonEmpty();
      if (!moreLeft || !moreRight) {
        return moreLeft ? left.column() : moreRight ? right.column() : null;
      }
      int order = left.column().compareTo(right.column());
      if (order != 0
          || !Arrays.equals(a, left.valueOffset, left.at, b, right.valueOffset, right.at)) {
        return order <= 0 ? left.column() : right.column();
      }
    }
  }

  /** Walks a row's cells. */
  static final class Cells {
    private final byte[] row;
    private final List<Column> dictionary;
    private int at;
    private @Nullable Column column;
    int valueOffset;
    int valueLength;

    Cells(byte[] row, List<Column> dictionary) {
      this.row = row;
      this.dictionary = dictionary;
      at = headLength(keyLength(row));
    }

    boolean next() {
      if (at == row.length) {
        return false;
      }
      int number = number();
      column = number > 0 ? dictionary.get(number - 1) : new Column(text(), text());
      valueLength = number();
      valueOffset = at;
      at += valueLength;
      return true;
    }

    private boolean nextNonEmpty() {
      while (next()) {
        if (valueLength > 0) {
          return true;
        }
      }
      return false;
    }

    Column column() {
      return requireNonNull(column);
    }

    private byte[] text() {
      int length = number();
      at += length;
      return Arrays.copyOfRange(row, at - length, at);
    }

    private int number() {
      int number = 0;
      for (int shift = 0; ; shift += 7) {
        byte b = row[at++];
        number |= (b & 0x7F) << shift;
        if (b >= 0) {
          return number;
        }
      }
    }
  }
}

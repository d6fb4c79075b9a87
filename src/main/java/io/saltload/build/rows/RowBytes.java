package io.saltload.build.rows;

import io.saltload.internal.Append;
import io.saltload.internal.layout.Column;
import io.saltload.proof.receipt.Digests;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A row as one array, from the mapper to the HFile writer.
 *
 * <pre>
 * head:  key length (2 bytes), key, slice (4), lines above the record in its slice (8), its time (8)
 * cells: column number + 1, or 0 and then family and qualifier;
 *        0 if the cell is to be cleared, or else the value's length + 1 and the value
 * </pre>
 *
 * Numbers in cells are variable-length, and each text follows its length. Cells are in HBase's
 * order.
 */
public final class RowBytes {
  public static final int KEY_OFFSET = Short.BYTES;

  /** Stands for a cleared cell's value in a record's hash. */
  public static final long NO_VALUE = -1;

  static final int LONGEST_NUMBER = 5;
  private static final int ORIGIN_BYTES = Integer.BYTES + Long.BYTES;

  private RowBytes() {}

  static int headLength(int keyLength) {
    return KEY_OFFSET + keyLength + ORIGIN_BYTES + Long.BYTES;
  }

  static void putHead(byte[] row, byte[] key, int slice, long linesBefore, long millis) {
    int at = Bytes.putBytes(row, Bytes.putShort(row, 0, (short) key.length), key, 0, key.length);
    Bytes.putLong(row, Bytes.putLong(row, Bytes.putInt(row, at, slice), linesBefore), millis);
  }

  /** Returns a copy of a row under another key. */
  public static byte[] withKey(byte[] row, byte[] key) {
    int cells = headLength(keyLength(row));
    byte[] copy = new byte[headLength(key.length) + row.length - cells];
    putHead(copy, key, slice(row), linesBefore(row), millis(row));
    System.arraycopy(row, cells, copy, headLength(key.length), row.length - cells);
    return copy;
  }

  public static int keyLength(byte[] row) {
    return keyLength(row, 0);
  }

  private static int keyLength(byte[] bytes, int offset) {
    return (bytes[offset] & 0xFF) << 8 | (bytes[offset + 1] & 0xFF);
  }

  public static byte[] key(byte[] row) {
    return key(row, 0);
  }

  public static byte[] key(byte[] rows, int offset) {
    return Arrays.copyOfRange(
        rows, offset + KEY_OFFSET, offset + KEY_OFFSET + keyLength(rows, offset));
  }

  /**
   * Returns a row's term in the sums by which the reducers are held to the mappers. It leaves out
   * the record's place, which may change when a DataFrame is computed again.
   */
  public static long termOf(long hash, long millis) {
    return Digests.seededCell(hash, 0, millis);
  }

  public static byte[] head(byte[] row) {
    return head(row, 0);
  }

  public static byte[] head(byte[] rows, int offset) {
    return Arrays.copyOfRange(rows, offset, offset + headLength(keyLength(rows, offset)));
  }

  public static int slice(byte[] row) {
    return Bytes.toInt(row, KEY_OFFSET + keyLength(row));
  }

  public static long linesBefore(byte[] row) {
    return Bytes.toLong(row, KEY_OFFSET + keyLength(row) + Integer.BYTES);
  }

  /** Returns the time of its record, or 0 if that has none. */
  public static long millis(byte[] row) {
    return Bytes.toLong(row, KEY_OFFSET + keyLength(row) + ORIGIN_BYTES);
  }

  /** Returns eight bytes of a key as a number that sorts as they do, with zeros past its end. */
  public static long word(byte[] row, int from) {
    int left = keyLength(row) - from;
    return left <= 0
        ? 0
        : Bytes.toLong(row, KEY_OFFSET + from)
            & (left >= Long.BYTES ? -1 : ~(-1L >>> (Byte.SIZE * left)));
  }

  /** Returns a later row of the same key, with those of this one's cells that it lacks. */
  public static byte[] merged(byte[] earlier, byte[] later, List<Column> dictionary) {
    SortedMap<Column, byte[]> cells = new TreeMap<>();
    for (byte[] row : List.of(earlier, later)) {
      Cells cell = new Cells(row, dictionary);
      for (int start = cell.at; cell.next(); start = cell.at) {
        cells.put(cell.column(), Arrays.copyOfRange(row, start, cell.at));
      }
    }
    return Bytes.add(head(later), Bytes.add(cells.values().toArray(byte[][]::new)));
  }

  /** Orders rows by key, then by where their records stood. */
  public static int compare(byte[] a, byte[] b) {
    return compare(a, 0, b, 0);
  }

  public static int compare(byte[] a, int aOffset, byte[] b, int bOffset) {
    int aEnd = aOffset + KEY_OFFSET + keyLength(a, aOffset);
    int bEnd = bOffset + KEY_OFFSET + keyLength(b, bOffset);
    int order =
        Arrays.compareUnsigned(a, aOffset + KEY_OFFSET, aEnd, b, bOffset + KEY_OFFSET, bEnd);
    return order != 0
        ? order
        : Arrays.compareUnsigned(a, aEnd, aEnd + ORIGIN_BYTES, b, bEnd, bEnd + ORIGIN_BYTES);
  }

  public static boolean sameKey(byte[] a, byte[] b) {
    return Arrays.equals(a, 0, KEY_OFFSET + keyLength(a), b, 0, KEY_OFFSET + keyLength(b));
  }

  /** Returns whether a row's key lies below the end of a range, which is unbounded if empty. */
  public static boolean isBelow(byte[] rows, int offset, byte[] end) {
    return end.length == 0
        || Arrays.compareUnsigned(
                rows,
                offset + KEY_OFFSET,
                offset + KEY_OFFSET + keyLength(rows, offset),
                end,
                0,
                end.length)
            < 0;
  }

  /** Returns what stands for a column in a row: its number in the dictionary, or else its name. */
  static byte[] tag(Column column, List<Column> dictionary) {
    int number = Math.max(0, Collections.binarySearch(dictionary, column) + 1);
    byte[] family = column.familyBytes();
    byte[] qualifier = column.qualifierBytes();
    byte[] tag = new byte[3 * LONGEST_NUMBER + family.length + qualifier.length];
    int end = Append.number(tag, 0, number);
    if (number == 0) {
      end = putText(tag, end, family, 0, family.length);
      end = putText(tag, end, qualifier, 0, qualifier.length);
    }
    return Arrays.copyOf(tag, end);
  }

  private static int putText(byte[] row, int at, byte[] text, int offset, int length) {
    int start = Append.number(row, at, length);
    System.arraycopy(text, offset, row, start, length);
    return start + length;
  }

  static int putValue(byte[] row, int at, byte[] value, int offset, int length) {
    return Append.bytes(row, Append.number(row, at, length + 1), value, offset, length);
  }

  static int putNoValue(byte[] row, int at) {
    return Append.number(row, at, 0);
  }

  /**
   * Returns the first column in which two rows' non-empty values differ, or null if there is none.
   */
  public static @Nullable Column firstDifference(byte[] a, byte[] b, RowRules rules) {
    int head = headLength(keyLength(a));
    if (Arrays.equals(a, head, a.length, b, head, b.length)) {
      return null;
    }
    SortedMap<Column, byte[]> left = new RowValues(a, rules).textsWithFolders();
    SortedMap<Column, byte[]> right = new RowValues(b, rules).textsWithFolders();
    byte[] none = {};
    return Stream.concat(left.keySet().stream(), right.keySet().stream())
        .filter(
            column ->
                !Arrays.equals(left.getOrDefault(column, none), right.getOrDefault(column, none)))
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Walks a row's cells. */
  public static final class Cells {
    private final byte[] row;
    private final List<Column> dictionary;
    private int at;
    private @Nullable Column column;

    /** The column's index in the dictionary, or -1 if the row spells it out. */
    public int index;

    public int valueOffset;
    public int valueLength;

    /** Whether the record says that the column has no value. */
    public boolean isCleared;

    public Cells(byte[] row, List<Column> dictionary) {
      this.row = row;
      this.dictionary = dictionary;
      at = headLength(keyLength(row));
    }

    public boolean next() {
      if (at == row.length) {
        return false;
      }
      index = number() - 1;
      column = index >= 0 ? null : new Column(text(), text());
      int length = number();
      isCleared = length == 0;
      valueLength = isCleared ? 0 : length - 1;
      valueOffset = at;
      at += valueLength;
      return true;
    }

    public Column column() {
      return column != null ? column : dictionary.get(index);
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

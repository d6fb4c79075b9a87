package io.saltload.job.hfile;

import io.saltload.internal.Append;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Encodes Puts of one family and timestamp, for one block at a time.
 *
 * <pre>
 * key:       row's length (2 bytes), row, family's length (1), family, qualifier,
 *            timestamp (8), type (1)
 * unencoded: for each cell: key's length (4), value's length (4), key, value
 * FAST_DIFF: its id (2), the block's length if it were unencoded (4); for each cell: flags,
 *            the two lengths unless they are the last cell's, how many bytes its key shares
 *            with that one's, the rest of its key, its value
 * </pre>
 *
 * After a block's first cell, that rest has no family, no type, and only the timestamp's last byte.
 */
final class DataBlock {
  private static final int SAME_TIMESTAMP_AND_TYPE = 7 | (1 << 5);
  private static final int SAME_KEY_LENGTH = 1 << 3;
  private static final int SAME_VALUE_LENGTH = 1 << 4;
  private static final int LENGTHS_BYTES = 2 * Integer.BYTES;

  /** No cell takes this much more than it would unencoded. */
  private static final int MOST_OVERHEAD = 16;

  private static final byte[] NO_QUALIFIER = {};

  byte[] bytes = new byte[80 << 10];
  int length;

  /** What the block would take unencoded, by which HBase ends its blocks too. */
  int unencodedBytes;

  /** Of all blocks so far. */
  long keyBytes;

  long valueBytes;

  private final FamilyFormat family;
  private final byte[] timestampAndType;

  /** What a key has beside its row and qualifier. */
  private final int keyOverhead;

  /** The columns in use, and by column. */
  private int from;

  private int to;
  private Step[] steps = {};

  private byte[] lastRow = {};
  private int lastKeyLength;
  private int lastValueLength;

  DataBlock(FamilyFormat family, long timestamp) {
    this.family = family;
    timestampAndType = Bytes.add(Bytes.toBytes(timestamp), new byte[] {Cell.Type.Put.getCode()});
    keyOverhead = Short.BYTES + 1 + family.name.length + timestampAndType.length;
  }

  byte[] key(byte[] row, byte[] qualifier) {
    byte[] key = new byte[keyOverhead + row.length + qualifier.length];
    putKey(key, 0, row, qualifier);
    return key;
  }

  private int putKey(byte[] into, int offset, byte[] row, byte[] qualifier) {
    int at =
        Bytes.putBytes(into, Bytes.putShort(into, offset, (short) row.length), row, 0, row.length);
    at =
        Bytes.putBytes(
            into,
            Bytes.putByte(into, at, (byte) family.name.length),
            family.name,
            0,
            family.name.length);
    at = Bytes.putBytes(into, at, qualifier, 0, qualifier.length);
    return Bytes.putBytes(into, at, timestampAndType, 0, timestampAndType.length);
  }

  /** Says which columns the next rows have. */
  void use(byte[][] qualifiers, int first, int past) {
    from = first;
    to = past;
    if (steps.length < to) {
      steps = new Step[qualifiers.length];
      Arrays.setAll(steps, column -> new Step());
    }
    for (int column = from; column < to; column++) {
      steps[column].set(column == from ? NO_QUALIFIER : qualifiers[column - 1], qualifiers[column]);
    }
  }

  /**
   * Takes cells until the block is full, and at least one. Returns the first that it has not taken.
   */
  int add(RowCells rows, int cell) {
    int row = cell / rows.columns;
    int column = cell % rows.columns;
    do {
      column = add(rows, row, column);
      if (column == to) {
        row++;
        column = from;
      }
    } while (row < rows.rows && unencodedBytes < family.blockBytes);
    return row * rows.columns + column;
  }

  private int add(RowCells rows, int row, int first) {
    byte[] key = rows.keys[row];
    int cells = row * rows.columns;
    int fixedKeyBytes = keyOverhead + key.length;
    int end = first;
    int keys = 0;
    int values = 0;
    do {
      keys += fixedKeyBytes + rows.qualifiers[end].length;
      values += rows.lengths[cells + end++];
    } while (end < to
        && unencodedBytes + keys + values + LENGTHS_BYTES * (end - first) < family.blockBytes);
    int room = length + keys + values + MOST_OVERHEAD * (end - first + 1);
    if (room > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(room, 2 * bytes.length));
    }
    if (family.isFastDiff) {
      putFirst(key, rows.qualifiers[first], rows.lengths[cells + first]);
      putDifferences(rows, row, first, end);
    } else {
      putUnencoded(rows, row, first, end);
    }
    unencodedBytes += keys + values + LENGTHS_BYTES * (end - first);
    keyBytes += keys;
    valueBytes += values;
    lastRow = key;
    lastKeyLength = fixedKeyBytes + rows.qualifiers[end - 1].length;
    lastValueLength = rows.lengths[cells + end - 1];
    return end;
  }

  private void putUnencoded(RowCells rows, int row, int first, int end) {
    byte[] key = rows.keys[row];
    for (int column = first, cell = row * rows.columns + first; column < end; column++, cell++) {
      int at =
          Bytes.putInt(bytes, length, keyOverhead + key.length + rows.qualifiers[column].length);
      at = putKey(bytes, Bytes.putInt(bytes, at, rows.lengths[cell]), key, rows.qualifiers[column]);
      length = Append.bytes(bytes, at, rows.values[row], rows.offsets[cell], rows.lengths[cell]);
    }
  }

  /** The first cell of the block, or else of a row, up to its value. */
  private void putFirst(byte[] key, byte[] qualifier, int valueLength) {
    int keyLength = keyOverhead + key.length + qualifier.length;
    if (length == 0) {
      int at =
          Bytes.putInt(bytes, Bytes.putShort(bytes, 0, DataBlockEncoding.FAST_DIFF.getId()), 0);
      at =
          Append.number(
              bytes, Append.number(bytes, Append.number(bytes, at, 0), keyLength), valueLength);
      length = putKey(bytes, Append.number(bytes, at, 0), key, qualifier);
      return;
    }
    int at = putLengths(bytes, length, keyLength, lastKeyLength, valueLength, lastValueLength);
    int same = key.length == lastRow.length ? Arrays.mismatch(key, lastRow) : 0;
    at =
        key.length == lastRow.length
            ? Append.number(bytes, at, Short.BYTES + same)
            : Bytes.putShort(bytes, Append.number(bytes, at, 0), (short) key.length);
    at = Bytes.putBytes(bytes, at, key, same, key.length - same);
    length = Append.bytes(bytes, at, steps[from].rest, 0, steps[from].restLength);
  }

  /** All that follows the first cell's key. */
  private void putDifferences(RowCells rows, int row, int first, int end) {
    byte[] out = bytes;
    byte[] values = rows.values[row];
    int[] offsets = rows.offsets;
    int[] lengths = rows.lengths;
    int fixedKeyBytes = keyOverhead + rows.keys[row].length;
    int upToQualifier = fixedKeyBytes - timestampAndType.length;
    int cell = row * rows.columns + first;
    int at = length;
    for (int column = first + 1; ; column++) {
      at = Append.bytes(out, at, values, offsets[cell], lengths[cell]);
      if (column == end) {
        break;
      }
      cell++;
      Step step = steps[column];
      at =
          putLengths(
              out,
              at,
              fixedKeyBytes + step.qualifier.length,
              fixedKeyBytes + step.before.length,
              lengths[cell],
              lengths[cell - 1]);
      at =
          Append.bytes(
              out,
              Append.number(out, at, upToQualifier + step.shared),
              step.rest,
              0,
              step.restLength);
    }
    length = at;
  }

  private static int putLengths(
      byte[] out, int offset, int key, int lastKey, int value, int lastValue) {
    out[offset] =
        (byte)
            (SAME_TIMESTAMP_AND_TYPE
                | (key == lastKey ? SAME_KEY_LENGTH : 0)
                | (value == lastValue ? SAME_VALUE_LENGTH : 0));
    int at = key == lastKey ? offset + 1 : Append.number(out, offset + 1, key);
    return value == lastValue ? at : Append.number(out, at, value);
  }

  /** Makes {@link #bytes} ready to be written. */
  void finish() {
    if (family.isFastDiff) {
      Bytes.putInt(bytes, Short.BYTES, unencodedBytes);
    }
  }

  void clear() {
    length = 0;
    unencodedBytes = 0;
  }

  /** How a key differs from the one before it in its row. */
  private final class Step {
    byte[] before = NO_QUALIFIER;
    byte[] qualifier = NO_QUALIFIER;
    int shared;
    byte[] rest = {};
    int restLength;

    @SuppressWarnings("ReferenceEquality") // Most rows have the very qualifiers of the last.
    void set(byte[] first, byte[] second) {
      if (first == before && second == qualifier) {
        return;
      }
      before = first;
      qualifier = second;
      shared = Math.max(0, Arrays.mismatch(before, qualifier));
      restLength = qualifier.length - shared + 1;
      rest = restLength > rest.length ? new byte[restLength + Append.SHORT] : rest;
      System.arraycopy(qualifier, shared, rest, 0, restLength - 1);
      rest[restLength - 1] = timestampAndType[Long.BYTES - 1];
    }
  }
}

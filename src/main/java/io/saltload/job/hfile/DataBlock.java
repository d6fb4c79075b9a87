package io.saltload.job.hfile;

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
 * Its numbers take seven bits a byte, the lowest first.
 */
final class DataBlock {
  private static final int SAME_TIMESTAMP_AND_TYPE = 7 | (1 << 5);
  private static final int SAME_KEY_LENGTH = 1 << 3;
  private static final int SAME_VALUE_LENGTH = 1 << 4;
  private static final int LENGTHS_BYTES = 2 * Integer.BYTES;

  /** No cell takes this much more than it would unencoded. */
  private static final int MOST_OVERHEAD = 16;

  byte[] bytes = new byte[1024];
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

  /**
   * Takes a row's cells until the block is full, and at least one. Returns the first that it has
   * not taken.
   */
  int add(RowCells row, int from, int to) {
    int fixedKeyBytes = keyOverhead + row.key.length;
    int end = from;
    int keys = 0;
    int values = 0;
    do {
      keys += fixedKeyBytes + row.qualifiers[end].length;
      values += row.lengths[end++];
    } while (end < to
        && unencodedBytes + keys + values + LENGTHS_BYTES * (end - from) < family.blockBytes);
    int room = length + keys + values + MOST_OVERHEAD * (end - from + 1);
    if (room > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(room, 2 * bytes.length));
    }
    if (family.isFastDiff) {
      putFirst(row, from);
      putDifferences(row, from + 1, end);
    } else {
      putUnencoded(row, from, end);
    }
    unencodedBytes += keys + values + LENGTHS_BYTES * (end - from);
    keyBytes += keys;
    valueBytes += values;
    lastRow = row.key;
    lastKeyLength = fixedKeyBytes + row.qualifiers[end - 1].length;
    lastValueLength = row.lengths[end - 1];
    return end;
  }

  private void putUnencoded(RowCells row, int from, int to) {
    for (int cell = from; cell < to; cell++) {
      int at =
          Bytes.putInt(bytes, length, keyOverhead + row.key.length + row.qualifiers[cell].length);
      at = putKey(bytes, Bytes.putInt(bytes, at, row.lengths[cell]), row.key, row.qualifiers[cell]);
      length = Bytes.putBytes(bytes, at, row.values, row.offsets[cell], row.lengths[cell]);
    }
  }

  /** The first cell of the block, or else of a row. */
  private void putFirst(RowCells row, int cell) {
    byte[] key = row.key;
    byte[] qualifier = row.qualifiers[cell];
    int keyLength = keyOverhead + key.length + qualifier.length;
    int at;
    if (length == 0) {
      at = Bytes.putInt(bytes, Bytes.putShort(bytes, 0, DataBlockEncoding.FAST_DIFF.getId()), 0);
      at =
          putNumber(bytes, putNumber(bytes, putNumber(bytes, at, 0), keyLength), row.lengths[cell]);
      at = putKey(bytes, putNumber(bytes, at, 0), key, qualifier);
    } else {
      at = putLengths(bytes, length, keyLength, lastKeyLength, row.lengths[cell], lastValueLength);
      int same = key.length == lastRow.length ? Arrays.mismatch(key, lastRow) : 0;
      at =
          key.length == lastRow.length
              ? putNumber(bytes, at, Short.BYTES + same)
              : Bytes.putShort(bytes, putNumber(bytes, at, 0), (short) key.length);
      at = Bytes.putBytes(bytes, at, key, same, key.length - same);
      at = Bytes.putBytes(bytes, at, qualifier, 0, qualifier.length);
      bytes[at++] = timestampAndType[Long.BYTES - 1];
    }
    length = Bytes.putBytes(bytes, at, row.values, row.offsets[cell], row.lengths[cell]);
  }

  private void putDifferences(RowCells row, int from, int to) {
    byte[] out = bytes;
    int fixedKeyBytes = keyOverhead + row.key.length;
    int upToQualifier = fixedKeyBytes - timestampAndType.length;
    byte endOfTimestamp = timestampAndType[Long.BYTES - 1];
    int at = length;
    for (int cell = from; cell < to; cell++) {
      byte[] before = row.qualifiers[cell - 1];
      byte[] qualifier = row.qualifiers[cell];
      int shared = 0;
      while (shared < before.length && qualifier[shared] == before[shared]) {
        shared++;
      }
      at =
          putLengths(
              out,
              at,
              fixedKeyBytes + qualifier.length,
              fixedKeyBytes + before.length,
              row.lengths[cell],
              row.lengths[cell - 1]);
      at = putNumber(out, at, upToQualifier + shared);
      System.arraycopy(qualifier, shared, out, at, qualifier.length - shared);
      at += qualifier.length - shared;
      out[at++] = endOfTimestamp;
      System.arraycopy(row.values, row.offsets[cell], out, at, row.lengths[cell]);
      at += row.lengths[cell];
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
    int at = key == lastKey ? offset + 1 : putNumber(out, offset + 1, key);
    return value == lastValue ? at : putNumber(out, at, value);
  }

  private static int putNumber(byte[] out, int offset, int number) {
    int at = offset;
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      out[at++] = (byte) (rest | 0x80);
    }
    out[at] = (byte) rest;
    return at + 1;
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
}

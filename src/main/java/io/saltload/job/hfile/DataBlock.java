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
 */
final class DataBlock {
  private static final int SAME_TIMESTAMP_AND_TYPE = 7 | (1 << 5);
  private static final int SAME_KEY_LENGTH = 1 << 3;
  private static final int SAME_VALUE_LENGTH = 1 << 4;
  private static final int LENGTHS_BYTES = 2 * Integer.BYTES;

  /** A block's own start, and a cell's flags and three numbers. */
  private static final int MOST_OVERHEAD = 6 + 1 + 3 * 5;

  final Buffer out = new Buffer();

  /** What the block would take unencoded, by which HBase ends its blocks too. */
  int unencodedBytes;

  private final FamilyFormat family;
  private final byte[] timestampAndType;

  /** What a key has beside its row and qualifier. */
  private final int keyOverhead;

  private byte[] lastRow = {};
  private byte[] lastQualifier = {};
  private int lastKeyLength;
  private int lastValueLength;

  DataBlock(FamilyFormat family, long timestamp) {
    this.family = family;
    timestampAndType = Bytes.add(Bytes.toBytes(timestamp), new byte[] {Cell.Type.Put.getCode()});
    keyOverhead = Short.BYTES + 1 + family.name.length + timestampAndType.length;
  }

  int keyLength(byte[] row, byte[] qualifier) {
    return keyOverhead + row.length + qualifier.length;
  }

  byte[] key(byte[] row, byte[] qualifier) {
    Buffer key = new Buffer();
    key.reserve(keyLength(row, qualifier));
    putKey(key, row, qualifier);
    return Arrays.copyOf(key.bytes, key.length);
  }

  private void putKey(Buffer into, byte[] row, byte[] qualifier) {
    into.putShort(row.length);
    into.put(row, 0, row.length);
    into.put(family.name.length);
    into.put(family.name, 0, family.name.length);
    into.put(qualifier, 0, qualifier.length);
    into.put(timestampAndType, 0, timestampAndType.length);
  }

  /** The cells of one row must come with the very same array. */
  void add(byte[] row, byte[] qualifier, byte[] values, int offset, int length) {
    int keyLength = keyLength(row, qualifier);
    out.reserve(MOST_OVERHEAD + keyLength + length);
    if (!family.isFastDiff) {
      out.putInt(keyLength);
      out.putInt(length);
      putKey(out, row, qualifier);
    } else if (unencodedBytes == 0) {
      out.putShort(DataBlockEncoding.FAST_DIFF.getId());
      out.putInt(0);
      out.put(0);
      out.putNumber(keyLength);
      out.putNumber(length);
      out.putNumber(0);
      putKey(out, row, qualifier);
    } else {
      putDifference(row, qualifier, keyLength, length);
    }
    out.put(values, offset, length);
    unencodedBytes += LENGTHS_BYTES + keyLength + length;
    lastRow = row;
    lastQualifier = qualifier;
    lastKeyLength = keyLength;
    lastValueLength = length;
  }

  private void putDifference(byte[] row, byte[] qualifier, int keyLength, int valueLength) {
    out.put(
        SAME_TIMESTAMP_AND_TYPE
            | (keyLength == lastKeyLength ? SAME_KEY_LENGTH : 0)
            | (valueLength == lastValueLength ? SAME_VALUE_LENGTH : 0));
    if (keyLength != lastKeyLength) {
      out.putNumber(keyLength);
    }
    if (valueLength != lastValueLength) {
      out.putNumber(valueLength);
    }
    int shared = 0;
    if (row == lastRow) {
      while (shared < qualifier.length
          && shared < lastQualifier.length
          && qualifier[shared] == lastQualifier[shared]) {
        shared++;
      }
      out.putNumber(Short.BYTES + row.length + 1 + family.name.length + shared);
    } else if (row.length == lastRow.length) {
      int same = Arrays.mismatch(row, lastRow);
      out.putNumber(Short.BYTES + same);
      out.put(row, same, row.length - same);
    } else {
      out.putNumber(0);
      out.putShort(row.length);
      out.put(row, 0, row.length);
    }
    out.put(qualifier, shared, qualifier.length - shared);
    out.put(timestampAndType[Long.BYTES - 1]);
  }

  /** Makes {@link #out} ready to be written. */
  void finish() {
    if (family.isFastDiff) {
      Bytes.putInt(out.bytes, Short.BYTES, unencodedBytes);
    }
  }

  void clear() {
    out.length = 0;
    unencodedBytes = 0;
  }
}

package io.saltload.job;

import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A cell that remembers where its parts lie. HBase's writer asks for them dozens of times a cell,
 * and a plain KeyValue works each answer out again from the lengths in its bytes.
 */
final class LaidOutCell extends KeyValue {
  private static final int TIMESTAMP_AND_TYPE = Long.BYTES + 1;

  private static final byte PUT = Cell.Type.Put.getCode();

  private final short rowLength;
  private final byte familyLength;
  private final int qualifierLength;
  private final int valueOffset;
  private final long timestamp;

  private LaidOutCell(byte[] bytes, int rowLength, CellMaker column, int valueOffset) {
    this.bytes = bytes;
    length = bytes.length;
    this.rowLength = (short) rowLength;
    familyLength = (byte) column.family.length;
    qualifierLength = column.qualifier.length;
    this.valueOffset = valueOffset;
    timestamp = column.timestamp;
  }

  static LaidOutCell of(byte[] key, CellMaker column, byte[] values, int offset, int length) {
    int keyLength =
        Short.BYTES
            + key.length
            + 1
            + column.family.length
            + column.qualifier.length
            + TIMESTAMP_AND_TYPE;
    byte[] bytes = new byte[ROW_OFFSET + keyLength + length];
    int at = Bytes.putInt(bytes, 0, keyLength);
    at = Bytes.putInt(bytes, at, length);
    at = Bytes.putShort(bytes, at, (short) key.length);
    at = Bytes.putBytes(bytes, at, key, 0, key.length);
    at = Bytes.putByte(bytes, at, (byte) column.family.length);
    at = Bytes.putBytes(bytes, at, column.family, 0, column.family.length);
    at = Bytes.putBytes(bytes, at, column.qualifier, 0, column.qualifier.length);
    at = Bytes.putLong(bytes, at, column.timestamp);
    at = Bytes.putByte(bytes, at, PUT);
    Bytes.putBytes(bytes, at, values, offset, length);
    return new LaidOutCell(bytes, key.length, column, at);
  }

  @Override
  public short getRowLength() {
    return rowLength;
  }

  @Override
  public int getFamilyOffset() {
    return ROW_KEY_OFFSET + rowLength + 1;
  }

  @Override
  public byte getFamilyLength() {
    return familyLength;
  }

  @Override
  public int getQualifierOffset() {
    return getFamilyOffset() + familyLength;
  }

  @Override
  public int getQualifierLength() {
    return qualifierLength;
  }

  @Override
  public int getKeyLength() {
    return valueOffset - ROW_OFFSET;
  }

  @Override
  public long getTimestamp() {
    return timestamp;
  }

  @Override
  public byte getTypeByte() {
    return PUT;
  }

  @Override
  public int getValueOffset() {
    return valueOffset;
  }

  @Override
  public int getValueLength() {
    return length - valueOffset;
  }

  @Override
  public int getTagsLength() {
    return 0;
  }
}

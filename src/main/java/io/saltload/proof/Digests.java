package io.saltload.proof;

import io.saltload.table.Column;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.hadoop.hbase.Cell;

/** The hashes that a load is proved with. The ledger stores their sums, so they never change. */
public final class Digests {
  private Digests() {}

  public static long of(byte[] bytes, int offset, int length) {
    return MurmurHash3.hash128x64(bytes, offset, length, 0)[0];
  }

  static long column(
      byte[] family,
      int familyOffset,
      int familyLength,
      byte[] qualifier,
      int qualifierOffset,
      int qualifierLength) {
    return mix(of(family, familyOffset, familyLength))
        + of(qualifier, qualifierOffset, qualifierLength);
  }

  public static long column(Column column) {
    byte[] family = column.familyBytes();
    byte[] qualifier = column.qualifierBytes();
    return column(family, 0, family.length, qualifier, 0, qualifier.length);
  }

  public static long column(Cell cell) {
    return column(
        cell.getFamilyArray(),
        cell.getFamilyOffset(),
        cell.getFamilyLength(),
        cell.getQualifierArray(),
        cell.getQualifierOffset(),
        cell.getQualifierLength());
  }

  public static long value(Cell cell) {
    return of(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
  }

  /** Returns a cell's term in a digest. Terms are summed, so their order does not matter. */
  public static long cell(long key, long column, long value) {
    return mix(mix(key + mix(column)) + value);
  }

  public static long cell(Cell cell) { return cell(of(cell.getRowArray(), cell.getRowOffset(), cell.getRowLength()), column(cell), value(cell)); }

/** MurmurHash3's finalizer. Without it, values could swap rows or columns and leave the sum as it
   * was.
   */
  private static long mix(long input) {
    long h = (input ^ (input >>> 33)) * 0xff51afd7ed558ccdL;
    h = (h ^ (h >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return h ^ (h >>> 33);
  }
}

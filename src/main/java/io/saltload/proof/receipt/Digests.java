package io.saltload.proof.receipt;

import io.saltload.internal.layout.Column;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;

/** The hashes that a load is proved with. The ledger stores their sums, so they never change. */
public final class Digests {
  private Digests() {}

  public static long of(byte[] bytes, int offset, int length) {
    return Murmur.hash(bytes, offset, length);
  }

  static long column(
      byte[] family,
      int familyOffset,
      int familyLength,
      byte[] qualifier,
      int qualifierOffset,
      int qualifierLength) {
    return Murmur.mix(of(family, familyOffset, familyLength))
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

  /** Returns a row's cells by the hashes of their columns. */
  public static Map<Long, Cell> byColumn(Cell[] cells) {
    Map<Long, Cell> row = new HashMap<>();
    for (Cell cell : cells) {
      row.put(column(cell), cell);
    }
    return row;
  }

  public static long value(Cell cell) {
    return of(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
  }

  /**
   * Returns a cell's term in a digest. Terms are summed, so their order does not matter. Mixing
   * keeps values from swapping rows or columns unnoticed.
   */
  public static long cell(long key, long column, long value) {
    return seededCell(key, seedOf(column), value);
  }

  /** Returns the part of that which is the same for all cells of a column. */
  public static long seedOf(long column) {
    return Murmur.mix(column);
  }

  public static long seededCell(long key, long seed, long value) {
    return Murmur.mix(Murmur.mix(key + seed) + value);
  }

  public static long cell(Cell cell) {
    return cell(
        of(cell.getRowArray(), cell.getRowOffset(), cell.getRowLength()),
        column(cell),
        value(cell));
  }
}

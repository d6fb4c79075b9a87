package io.saltload.job.hfile;

/**
 * Some rows in order that have the same columns, in HBase's order. Its owner fills the same object
 * again and again.
 */
public final class RowCells {
  public int rows;
  public int columns;

  /** By column. Neither a qualifier nor a key may change once it has been written. */
  public byte[][] qualifiers = {};

  /** By row: its key, and the array that its values are in. */
  public byte[][] keys = {};

  public byte[][] values = {};

  /** By cell, row after row. */
  public int[] offsets = {};

  public int[] lengths = {};
}

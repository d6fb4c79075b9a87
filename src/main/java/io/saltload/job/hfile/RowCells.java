package io.saltload.job.hfile;

import java.util.Arrays;

/**
 * One row's cells in HBase's order, with their values in one array. Its owner fills the same object
 * for each row.
 */
public final class RowCells {
  /** Neither a key nor a qualifier may change once it has been written. */
  public byte[] key = {};

  public byte[] values = {};
  public byte[][] qualifiers = new byte[0][];
  public int[] offsets = {};
  public int[] lengths = {};

  public void reserve(int cells) {
    if (cells > offsets.length) {
      qualifiers = Arrays.copyOf(qualifiers, 2 * cells);
      offsets = Arrays.copyOf(offsets, 2 * cells);
      lengths = Arrays.copyOf(lengths, 2 * cells);
    }
  }
}

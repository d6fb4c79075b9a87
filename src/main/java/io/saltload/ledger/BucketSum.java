package io.saltload.ledger;

import io.saltload.internal.layout.KeyRange;
import java.util.Arrays;

/** The rows, cells and digest of one bucket, and the keys that they span. Stored in the ledger. */
public final class BucketSum {
  public long rows;
  public long cells;
  public long digest;
  private byte[] firstKey = {};
  private byte[] lastKey = {};

  public void add(byte[] first, byte[] last, long moreRows, long moreCells, long moreDigest) {
    if (rows == 0 || Arrays.compareUnsigned(first, firstKey) < 0) {
      firstKey = first;
    }
    if (Arrays.compareUnsigned(last, lastKey) > 0) {
      lastKey = last;
    }
    rows += moreRows;
    cells += moreCells;
    digest += moreDigest;
  }

  public void add(BucketSum other) {
    if (other.rows > 0) {
      add(other.firstKey, other.lastKey, other.rows, other.cells, other.digest);
    }
  }

  public boolean matches(BucketSum other) {
    return rows == other.rows && cells == other.cells && digest == other.digest;
  }

  public byte[] firstKey() {
    return firstKey.clone();
  }

  public byte[] lastKey() {
    return lastKey.clone();
  }

  /** Returns the keys from the first row to the last. Only for a bucket that has rows. */
  public KeyRange range() {
    return new KeyRange(firstKey, KeyRange.after(lastKey));
  }
}

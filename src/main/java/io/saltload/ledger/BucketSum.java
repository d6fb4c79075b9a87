package io.saltload.ledger;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.SaltedFormat;
import io.saltload.internal.layout.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows, cells and digest of one bucket, and the keys that they span. Stored in the ledger. */
public final class BucketSum {
  public long rows;
  public long cells;
  public long digest;
  private byte[] firstKey = {};
  private byte[] lastKey = {};

  /** Null unless those keys are only bounds, which keeps it out of most records. */
  private @Nullable Boolean blurred;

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

  /** Widens the span where one of its ends must no longer be shown. Returns whether it did. */
  public boolean blur(Predicate<byte[]> isErased, SaltedFormat format) {
    if (rows == 0 || blurred != null || !(isErased.test(firstKey) || isErased.test(lastKey))) {
      return false;
    }
    int bucket = KeyLayout.saltOf(firstKey);
    lastKey =
        format.groupsIds()
            ? KeyLayout.bucketEnd(bucket)
            : format.bound(lastKey, format.timeOf(lastKey).orElseThrow() + 1);
    firstKey =
        format.groupsIds()
            ? KeyLayout.bucketStart(bucket)
            : format.bound(firstKey, format.timeOf(firstKey).orElseThrow());
    blurred = true;
    return true;
  }

  /** Returns the keys of the first and the last row, unless they are no longer known. */
  public List<byte[]> ends() {
    return blurred != null ? List.of() : List.of(firstKey(), lastKey());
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
    return new KeyRange(firstKey, blurred != null ? lastKey : KeyRange.after(lastKey));
  }
}

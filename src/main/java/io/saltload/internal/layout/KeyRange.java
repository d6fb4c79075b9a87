package io.saltload.internal.layout;

import io.saltload.internal.key.KeyLayout;
import java.util.Arrays;
import org.apache.hadoop.hbase.client.Scan;

/** Row keys from {@code start}, inclusive, to {@code end}, exclusive. An empty end is unbounded. */
public final class KeyRange {
  /** Every key. */
  public static final KeyRange ALL = new KeyRange(new byte[0], new byte[0]);

  private final byte[] start;
  private final byte[] end;

  /** Creates a range. */
  public KeyRange(byte[] start, byte[] end) {
    this.start = start.clone();
    this.end = end.clone();
  }

  /** Returns all keys of one bucket. */
  public static KeyRange ofBucket(int bucket) {
    return new KeyRange(KeyLayout.bucketStart(bucket), KeyLayout.bucketEnd(bucket));
  }

  /** Returns the keys that a scan meets after this one, or from it on. */
  public static KeyRange beyond(byte[] key, boolean inclusive, boolean reverse) {
    return reverse
        ? new KeyRange(new byte[0], inclusive ? after(key) : key)
        : new KeyRange(inclusive ? key : after(key), new byte[0]);
  }

  /** Returns the lowest key that sorts after this one. */
  public static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** Returns the start, inclusive. */
  public byte[] start() {
    return start.clone();
  }

  /** Returns the end, exclusive. */
  public byte[] end() {
    return end.clone();
  }

  /** Returns whether no key lies in this range. */
  public boolean isEmpty() {
    return end.length > 0 && Arrays.compareUnsigned(start, end) >= 0;
  }

  /** Returns the keys that lie in both ranges. */
  public KeyRange intersect(KeyRange other) {
    boolean endsFirst =
        other.end.length == 0 || (end.length > 0 && Arrays.compareUnsigned(end, other.end) < 0);
    return new KeyRange(
        Arrays.compareUnsigned(start, other.start) > 0 ? start : other.start,
        endsFirst ? end : other.end);
  }

  /** Makes a scan go over this range, in either direction. */
  public Scan bound(Scan scan, boolean reverse) {
    return reverse
        ? scan.setReversed(true).withStartRow(end, end.length == 0).withStopRow(start, true)
        : scan.setReversed(false).withStartRow(start).withStopRow(end);
  }

  /** Returns a forward scan of this range. */
  public Scan scan() {
    return new Scan().withStartRow(start).withStopRow(end);
  }
}

package io.saltload.proof;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.ledger.BucketSum;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Rows by bucket, region and time. Build and verify each keep one, and the two must agree. */
public final class Tally {
  public final List<BucketSum> buckets =
      Stream.generate(BucketSum::new).limit(KeyLayout.MAX_BUCKETS).collect(toList());
  public final Timeline timeline = new Timeline();

  /** Sparse, since a task meets few of a large table's regions. */
  private final Map<Integer, long[]> regionRows = new HashMap<>();

  private transient int lastRegion = -1;
  private transient long[] lastRows = {};
  private long earliest = TimeWindow.ALL.to();
  private long latest = TimeWindow.ALL.from();

  public void addRow(KeyFormat keys, byte[] key, int region, int cells, long digest) {
    addRow(key, region, cells, digest);
    keys.timeOf(key).ifPresent(this::addTime);
  }

  /** Leaves its time to {@link #addTime}. */
  public void addRow(byte[] key, int region, int cells, long digest) {
    if (region != lastRegion) {
      lastRegion = region;
      lastRows = regionRows.computeIfAbsent(region, unused -> new long[1]);
    }
    lastRows[0]++;
    buckets.get(KeyLayout.bucketOf(key)).add(key, key, 1, cells, digest);
  }

  public void addTime(long millis) {
    timeline.add(millis, 1);
    earliest = Math.min(earliest, millis);
    latest = Math.max(latest, millis);
  }

  public void add(Tally other) {
    other.regionRows.forEach(
        (region, rows) -> regionRows.computeIfAbsent(region, unused -> new long[1])[0] += rows[0]);
    for (int i = 0; i < buckets.size(); i++) {
      buckets.get(i).add(other.buckets.get(i));
    }
    timeline.add(other.timeline);
    earliest = Math.min(earliest, other.earliest);
    latest = Math.max(latest, other.latest);
  }

  /** Returns the times from the first row to the last, which are none if there is no row. */
  public TimeWindow span() {
    return new TimeWindow(earliest, latest + 1);
  }

  public long cells() {
    return buckets.stream().mapToLong(bucket -> bucket.cells).sum();
  }

  public long rowsIn(int region) {
    return regionRows.getOrDefault(region, new long[1])[0];
  }

  public long rows() {
    return regionRows.values().stream().mapToLong(rows -> rows[0]).sum();
  }
}

package io.saltload.build;

import static java.util.stream.Collectors.toList;

import io.saltload.key.KeyTime;
import io.saltload.key.TimeWindow;
import io.saltload.table.SplitPlan;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** What a build wrote, as far as verification needs it. Stored in the ledger. */
public final class Evidence {
  /** The build's folder, inside its attempt's, as a URI. */
  private final String folder;

  public final List<BucketSum> buckets;

  /** The key range of each file of receipts. */
  public final SplitPlan partitions;

  public Evidence(Path folder, List<BucketSum> buckets, SplitPlan partitions) {
    this.folder = folder.toUri().toString();
    this.buckets = buckets;
    this.partitions = partitions;
  }

  public Path folder() {
    return new Path(URI.create(folder));
  }

  public Path hfiles() {
    return hfilesIn(folder());
  }

  static Path hfilesIn(Path attempt) {
    return new Path(attempt, "hfiles");
  }

  public Path receipts() {
    return new Path(folder(), "receipts");
  }

  public long cells() {
    return buckets.stream().mapToLong(bucket -> bucket.cells).sum();
  }

  public List<BucketSum> filledBuckets() {
    return buckets.stream().filter(bucket -> bucket.rows > 0).collect(toList());
  }

  /** Returns the times from the first row to the last, which are none if there is no row. */
  public TimeWindow span() {
    long first = TimeWindow.ALL.to();
    long last = TimeWindow.ALL.from();
    for (BucketSum bucket : filledBuckets()) {
      first = Math.min(first, KeyTime.of(bucket.firstKey()).orElseThrow());
      last = Math.max(last, KeyTime.of(bucket.lastKey()).orElseThrow());
    }
    return new TimeWindow(first, last + 1);
  }
}

package io.saltload.proof;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What a build wrote, as far as verification needs it. Stored in the ledger. */
public final class LoadDigest {
  /** The build's folder, inside its attempt's, as a URI. */
  private final String folder;

  public final List<BucketSum> buckets;

  /** The key range of each file of receipts. */
  public final SplitPlan partitions;

  public LoadDigest(Path folder, List<BucketSum> buckets, SplitPlan partitions) {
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

  public static Path hfilesIn(Path attempt) {
    return new Path(attempt, "hfiles");
  }

  public Path receipts() {
    return new Path(folder(), "receipts");
  }

  public boolean hasReceipts(Configuration conf) throws IOException {
    FileSystem fs = receipts().getFileSystem(conf);
    return fs.exists(receipts()) && fs.listStatus(receipts()).length >= partitions.regions();
  }

  /** Opens the receipts of the rows in a key range. */
  public Receipts.Reader openReceipts(Configuration conf, KeyRange range) throws IOException {
    return new Receipts.Reader(
        conf,
        partitions.cut(range).stream()
            .map(part -> new Path(receipts(), Integer.toString(partitions.regionOf(part.start()))))
            .collect(toList()),
        range);
  }

  /** Returns the keys from each bucket's first row to its last. */
  public List<KeyRange> ranges() {
    return filledBuckets().stream().map(BucketSum::range).collect(toList());
  }

  public long cells() {
    return buckets.stream().mapToLong(bucket -> bucket.cells).sum();
  }

  public List<BucketSum> filledBuckets() {
    return buckets.stream().filter(bucket -> bucket.rows > 0).collect(toList());
  }

  public boolean hasSameCells(LoadDigest other) {
    return IntStream.range(0, buckets.size())
        .allMatch(i -> buckets.get(i).matches(other.buckets.get(i)));
  }

  /** Returns how the rows that were found differ from these, or null if they do not. */
  @Nullable String differenceFrom(Tally tally) {
    List<BucketSum> found = tally.buckets;
    int[] differing =
        IntStream.range(0, buckets.size())
            .filter(i -> !buckets.get(i).matches(found.get(i)))
            .toArray();
    if (differing.length == 0) {
      return null;
    }
    BucketSum expected = buckets.get(differing[0]);
    BucketSum actual = found.get(differing[0]);
    return String.format(
        Locale.ROOT,
        "%d bucket(s) differ; bucket %02d %s",
        differing.length,
        differing[0],
        expected.rows == actual.rows && expected.cells == actual.cells
            ? "has the right number of cells but a wrong key or value"
            : "has "
                + actual.rows
                + " rows and "
                + actual.cells
                + " cells instead of "
                + expected.rows
                + " and "
                + expected.cells);
  }
}

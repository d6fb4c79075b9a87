package io.saltload.ledger;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The sums of the cells that a write puts, and where it has staged them. Stored as JSON in the
 * ledger.
 */
public final class WriteDigest {
  /** The build's folder, inside its attempt's, as a URI. */
  private final String folder;

  public final List<BucketSum> buckets;

  /** The key range of each file of receipts. */
  public final SplitPlan partitions;

  /** Whether the receipts have checksums, which release 0.1 did not write. */
  public final boolean checksummed;

  /** Null unless the write clears single cells. */
  public @Nullable Cleared cleared;

  /** The single cells that a load clears. */
  public static final class Cleared {
    /** The partitions that have any. */
    public final Set<Integer> parts = new TreeSet<>();

    public long cells;

    /** The records that it withdraws, and how many of them still had their rows. */
    public long records;

    public long rows;

    /** The times of those records, and of all the rows that the load puts. */
    public TimeWindow span = TimeWindow.NONE;

    public void add(Cleared other) {
      parts.addAll(other.parts);
      cells += other.cells;
      records += other.records;
      rows += other.rows;
      span = span.hull(other.span);
    }
  }

  public WriteDigest(Path folder, List<BucketSum> buckets, SplitPlan partitions) {
    this.folder = folder.toUri().toString();
    this.buckets = buckets;
    this.partitions = partitions;
    checksummed = true;
  }

  /** Returns whether the write withdraws any record. */
  public boolean withdraws() {
    return cleared != null && cleared.records > 0;
  }

  public Path folder() {
    return new Path(URI.create(folder));
  }

  public Path attempt() {
    return folder().getParent();
  }

  public Path hfiles() {
    return hfilesIn(folder());
  }

  public static Path hfilesIn(Path folder) {
    return new Path(folder, "hfiles");
  }

  public Path receipts() {
    return receiptsIn(folder());
  }

  public Path clears() {
    return new Path(folder(), "clears");
  }

  public Path records() {
    return new Path(folder(), "records");
  }

  public static Path receiptsIn(Path folder) {
    return new Path(folder, "receipts");
  }

  /** Returns the keys from each bucket's first row to its last. */
  public List<KeyRange> ranges() {
    return filledBuckets().stream().map(BucketSum::range).collect(toList());
  }

  public long rows() {
    return buckets.stream().mapToLong(bucket -> bucket.rows).sum();
  }

  public long cells() {
    return buckets.stream().mapToLong(bucket -> bucket.cells).sum();
  }

  public List<BucketSum> filledBuckets() {
    return buckets.stream().filter(bucket -> bucket.rows > 0).collect(toList());
  }

  /** Returns how other sums differ from these, if they do. */
  public Optional<String> differenceFrom(List<BucketSum> found) {
    int[] differing =
        IntStream.range(0, buckets.size())
            .filter(i -> !buckets.get(i).matches(found.get(i)))
            .toArray();
    if (differing.length == 0) {
      return Optional.empty();
    }
    BucketSum expected = buckets.get(differing[0]);
    BucketSum actual = found.get(differing[0]);
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%d bucket(s) differ; bucket %02d %s",
            differing.length,
            differing[0],
            expected.rows == actual.rows && expected.cells == actual.cells
                ? "has the right number of cells but a wrong key or value"
                : String.format(
                    Locale.ROOT,
                    "has %d rows and %d cells instead of %d and %d",
                    actual.rows,
                    actual.cells,
                    expected.rows,
                    expected.cells)));
  }
}

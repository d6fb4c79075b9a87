package io.saltload.proof;

import static java.util.stream.Collectors.toSet;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Assignment;
import io.saltload.job.TableStore;
import io.saltload.ledger.WriteDigest;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/**
 * What shows that a bulk load arrived without reading it back: its files held the build before the
 * commit, HBase says that it took exactly those, each one's first and last row can be read, and
 * nothing as new lies over them.
 */
public final class FileEvidence {
  /** About a minute's reading. */
  private static final long CELLS_PER_TASK = 200_000_000;

  final Tally written;
  private final TableStore table;
  private final long timestamp;
  private final List<KeyRange> ranges;
  private final SplitPlan builtFor;
  private final List<InspectJob.Ends> files = new ArrayList<>();

  /** A marker that was there before the commit may be gone after it, with the cells that it hid. */
  private final boolean wasClear;

  /**
   * Reads a build's files, none of which is committed yet.
   *
   * @throws IOException if they do not hold what the mappers read
   */
  public FileEvidence(
      TableJobs jobs,
      long timestamp,
      WriteDigest digest,
      List<Path> hfiles,
      SplitPlan builtFor,
      Tally written)
      throws IOException {
    this.timestamp = timestamp;
    this.builtFor = builtFor;
    this.written = written;
    table = jobs.table;
    ranges = digest.ranges();
    List<Assignment<String[]>> tasks = new ArrayList<>();
    int count =
        (int)
            Math.min(
                hfiles.size(), jobs.cluster.runner().tasksFor(1 + digest.cells() / CELLS_PER_TASK));
    for (int task = 0; task < count; task++) {
      tasks.add(
          new Assignment<>(
              IntStream.iterate(task, i -> i < hfiles.size(), i -> i + count)
                  .mapToObj(i -> hfiles.get(i).toUri().toString())
                  .toArray(String[]::new)));
    }
    List<InspectJob.Report> reports =
        jobs.reportsOf(
            "inspect", new InspectJob(table.require(), digest.hfiles(), timestamp), tasks, null);
    for (int bucket = 0; bucket < KeyLayout.MAX_BUCKETS; bucket++) {
      int at = bucket;
      if (reports.stream().mapToLong(report -> report.cells[at]).sum()
              != digest.buckets.get(at).cells
          || reports.stream().mapToLong(report -> report.digests[at]).sum()
              != digest.buckets.get(at).digest) {
        throw new IOException("bucket " + bucket + " differs from what the mappers read");
      }
    }
    reports.forEach(report -> files.addAll(report.files));
    wasClear = RangeProbe.findsNothingSince(table, ranges, timestamp);
  }

  /** Returns why the evidence is not enough, once HBase has taken some files. */
  Optional<String> doubt(Set<Path> taken, Regions regions) throws IOException {
    if (!taken.equals(files.stream().map(InspectJob.Ends::path).collect(toSet()))) {
      return Optional.of("HBase did not report the very files that were built");
    }
    // No file spans a boundary that the build knew, so each one's ends stand for its one region.
    if (!regions.plan().printed().equals(builtFor.printed())) {
      return Optional.of("regions have split or merged");
    }
    if (!endsAreThere()) {
      return Optional.of("the first or last row of a file is not as it was written");
    }
    return wasClear && RangeProbe.findsNothingSince(table, ranges, timestamp + 1)
        ? Optional.empty()
        : Optional.of("later writes lie among these rows");
  }

  private boolean endsAreThere() throws IOException {
    for (InspectJob.Ends file : files) {
      for (InspectJob.Row row : List.of(file.first, file.last)) {
        Result found =
            table
                .get(List.of(new Get(row.key).addFamily(file.family()).setTimestamp(timestamp)))
                .get(0);
        if (found.isEmpty()
            || Arrays.stream(found.rawCells()).mapToLong(Digests::cell).sum() != row.digest) {
          return false;
        }
      }
    }
    return true;
  }
}

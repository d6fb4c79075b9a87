package io.saltload.proof;

import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;

/**
 * Proves a bulk load without reading it back: its files held the build before the commit, HBase
 * says that it took exactly those, each one's first and last row can be read, and nothing as new
 * lies over them. On any doubt, it leaves the verdict to the full proof.
 */
public final class FileProof implements Proof {
  private final ScanJobs scans;
  private final SplitPlan builtFor;
  private final Tally written;
  private final List<Inspection.Ends> files;

  /** A marker that was there before the commit may be gone after it, with the cells that it hid. */
  private final boolean wasClear;

  private FileProof(
      ScanJobs scans,
      SplitPlan builtFor,
      Tally written,
      List<Inspection.Ends> files,
      boolean wasClear) {
    this.scans = scans;
    this.builtFor = builtFor;
    this.written = written;
    this.files = files;
    this.wasClear = wasClear;
  }

  /**
   * Reads a build's files, none of which is committed yet.
   *
   * @throws IOException if they do not hold what the mappers read
   */
  public static FileProof prepare(
      ScanJobs scans, Claim claim, List<Path> files, SplitPlan builtFor, Tally written)
      throws IOException {
    List<Inspection.Ends> ends = Inspection.run(scans, claim, files);
    return new FileProof(
        scans,
        builtFor,
        written,
        ends,
        RangeProbe.findsNothingSince(
            scans.cluster.connection, scans.table, claim.digest.ranges(), claim.timestamp));
  }

  @Override
  public Verdict check(Claim claim) throws IOException {
    Regions regions = scans.regions();
    Optional<String> doubt = doubt(claim, regions);
    if (doubt.isPresent()) {
      scans.progress.note("Reading every cell back, since " + doubt.get());
      return new FullProof(scans).check(claim);
    }
    Findings findings = new Findings();
    findings.tally.add(written);
    return new Verdict(Kind.FILES, regions, findings, null);
  }

  private Optional<String> doubt(Claim claim, Regions regions) throws IOException {
    if (!claim.taken.equals(
        files.stream().map(Inspection.Ends::path).collect(Collectors.toSet()))) {
      return Optional.of("HBase did not report the very files that were built");
    }
    // No file spans a boundary that the build knew, so each one's ends stand for its one region.
    if (!regions.plan().printed().equals(builtFor.printed())) {
      return Optional.of("regions have split or merged");
    }
    if (!endsAreThere(claim.timestamp)) {
      return Optional.of("the first or last row of a file is not as it was written");
    }
    if (!wasClear
        || !claim.replaced.isEmpty()
        || !RangeProbe.findsNothingSince(
            scans.cluster.connection, scans.table, claim.digest.ranges(), claim.timestamp + 1)) {
      return Optional.of("later writes lie among these rows");
    }
    return Optional.empty();
  }

  private boolean endsAreThere(long timestamp) throws IOException {
    try (Table table = scans.cluster.connection.getTable(scans.table)) {
      for (Inspection.Ends file : files) {
        for (Inspection.Row row : List.of(file.first, file.last)) {
          Result found =
              table.get(new Get(row.key).addFamily(file.family()).setTimestamp(timestamp));
          if (found.isEmpty()
              || Arrays.stream(found.rawCells()).mapToLong(Digests::cell).sum() != row.digest) {
            return false;
          }
        }
      }
    }
    return true;
  }
}

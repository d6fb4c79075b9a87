package io.saltload.proof;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import java.io.IOException;
import java.util.List;

/** Reads every cell of a write back through the region servers. */
public final class FullProof implements Proof {
  /** About a minute's scanning, so that a small load does not start a container for each region. */
  private static final long CELLS_PER_TASK = 50_000_000;

  private final ScanJobs scans;

  public FullProof(ScanJobs scans) {
    this.scans = scans;
  }

  @Override
  public Verdict check(Claim claim) throws IOException {
    LoadDigest digest = claim.digest;
    Regions regions = scans.regions();
    ScanSpec spec =
        new ScanSpec(scans.format, regions.plan(), claim.timestamp, claim.replaced, null, digest);
    List<KeyRange> ranges = digest.ranges();
    Findings summed =
        scans.find(
            "verify",
            DigestMapper.class,
            spec,
            scans.byRegion(regions, ranges, 1 + digest.cells() / CELLS_PER_TASK));
    String difference = digest.differenceFrom(summed.tally);
    if (difference == null || (summed.newerCells == 0 && claim.replaced.isEmpty())) {
      return new Verdict(regions, summed, difference);
    }
    if (!digest.hasReceipts(scans.cluster.conf)) {
      return new Verdict(
          regions,
          summed,
          difference
              + ". Later writes may explain that, but the receipts that would tell are gone from "
              + SourceFile.shown(digest.receipts()));
    }
    Findings compared =
        scans.find("compare", CompareMapper.class, spec, scans.byParts(digest.partitions, ranges));
    return new Verdict(
        regions,
        compared,
        compared.faultyRows == 0
            ? null
            : compared.faultyRows + " row(s) differ; " + compared.firstFault);
  }
}

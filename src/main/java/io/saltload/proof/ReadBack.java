package io.saltload.proof;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.Regions;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

/**
 * Reads one write's cells back through the region servers: by their sums, and by its receipts where
 * those differ.
 */
final class ReadBack {
  /**
   * About a minute's scanning, so that a small write does not start a container for each region.
   */
  private static final long CELLS_PER_TASK = 50_000_000;

  private final TableJobs jobs;
  private final Ledger ledger;
  private final Claim claim;
  private final Regions regions;

  ReadBack(TableJobs jobs, Ledger ledger, Claim claim) throws IOException {
    this.jobs = jobs;
    this.ledger = ledger;
    this.claim = claim;
    regions = jobs.table.regions();
  }

  /** Sums are quick, and enough unless something else has happened among the write's keys. */
  Verdict verdict() throws IOException {
    WriteDigest digest = claim.digest;
    if (digest == null) {
      return claim.receipts.isEmpty() ? Verdict.NO_CELLS : byReceipts();
    }
    boolean hasReceipts = claim.receipts.areThere(jobs.cluster.conf());
    if (hasReceipts && !claim.clears.isEmpty()) {
      return byReceipts();
    }
    Findings summed =
        jobs.run(
            "verify",
            new SumJob(claim.timestamp, claim.undos),
            jobs.byRegion(regions, digest.ranges(), 1 + digest.cells() / CELLS_PER_TASK));
    if (digest.differenceFrom(summed.tally.buckets).isEmpty()) {
      return finding(summed);
    }
    return hasReceipts ? byReceipts() : withoutReceipts(digest, summed);
  }

  Findings compare() throws IOException {
    Findings found =
        jobs.run(
            "compare",
            new CompareJob(claim, regions.plan()),
            jobs.byParts(claim.receipts.parts, claim.ranges()));
    claim.receipts.requireCount(found.cellsInReceipts);
    return found;
  }

  private Verdict byReceipts() throws IOException {
    Findings found;
    try {
      found = compare();
    } catch (DamageException e) {
      return Verdict.undecided(
          "only its receipts can tell later writes from faults, and " + e.getMessage());
    }
    Verdict verdict = finding(found).failing(Verdict.Fault.MISMATCH, faultIn(found));
    return verdict.holds() && found.newerCells == 0
        ? verdict
        : verdict.failing(Verdict.Fault.FUTURE_CELL, FutureCells.hiding(jobs, ledger, claim));
  }

  private Optional<String> faultIn(Findings found) throws IOException {
    if (found.faultyRows > 0) {
      return Optional.of(
          String.format(Locale.ROOT, "%,d row(s) differ; %s", found.faultyRows, found.firstFault));
    }
    if (found.expired > 0) {
      return found.lastExpiry > ledger.now()
          ? Optional.ofNullable(found.lastToExpire)
          : Optional.empty();
    }
    // Receipts have only a part of each hash, so where all cells are there the sums still count.
    return claim.digest == null || found.superseded + found.newerCells > 0
        ? Optional.empty()
        : claim.digest.differenceFrom(found.tally.buckets);
  }

  /**
   * Decides only what the sums and the ledger can: that all is accounted for, or that nothing could
   * be.
   */
  private Verdict withoutReceipts(WriteDigest digest, Findings summed) throws IOException {
    long age = ledger.now() - claim.timestamp;
    Findings accounted = new Findings();
    if (claim.isWhollyCleared) {
      accounted.superseded = digest.cells();
      accounted.hiddenRows = digest.rows();
      return finding(accounted);
    }
    if (age >= claim.lives().getMax()) {
      accounted.expired = digest.cells();
      return finding(accounted);
    }
    Optional<String> difference = digest.differenceFrom(summed.tally.buckets);
    // A cell that is only overwritten still shows, and other clients' cells only add to those.
    boolean lacksCells =
        summed.cellsShown < digest.cells()
            || (summed.cellsShown == digest.cells() && summed.newerCells == 0);
    if (lacksCells
        && claim.clears.isEmpty()
        && claim.cellClears.timestamps().isEmpty()
        && !claim.mayHaveExpired(age)) {
      return finding(summed).failing(Verdict.Fault.MISMATCH, difference);
    }
    return Verdict.undecided(
        difference.orElseThrow()
            + ". Later writes may explain that, but the receipts that would tell are gone from "
            + SourceFile.shown(digest.receipts()));
  }

  private Verdict finding(Findings found) {
    return new Verdict(Verdict.Method.FULL, regions, found);
  }
}

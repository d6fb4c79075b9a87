package io.saltload.proof;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * The one meaning of verified. The table shows each of a write's cells, unless a later write that
 * is still in force, or the family's TTL, accounts for it; and nothing older is left in its scope.
 */
public final class Proof {
  /**
   * About a minute's scanning, so that a small write does not start a container for each region.
   */
  private static final long CELLS_PER_TASK = 50_000_000;

  private final TableJobs jobs;
  private final Ledger ledger;
  private final Claims claims;

  public Proof(TableJobs jobs, Ledger ledger, TableDescriptor table) {
    this.jobs = jobs;
    this.ledger = ledger;
    claims = new Claims(jobs.cluster.conf(), ledger, table);
  }

  /** Asks the whole question of a write that has been staged. */
  public Verdict of(WriteRecord write) throws IOException {
    Verdict puts;
    try {
      puts = ofPuts(write);
    } catch (DamageException e) {
      return Verdict.NO_CELLS.failing(Verdict.Fault.UNDECIDED, Optional.ofNullable(e.getMessage()));
    }
    if (puts.fault == Verdict.Fault.MISMATCH
        && write.kind == WriteKind.UNDO
        && ledger.history().hasLaterUndo(write)) {
      return puts.failing(
          Verdict.Fault.UNDECIDED, Optional.of("a later undo has changed its rows"));
    }
    // Where the puts are undecided, an older cell is still a fault for certain.
    return puts.holds() || puts.fault == Verdict.Fault.UNDECIDED
        ? ofScopes(write, puts, scopesOf(write, true))
        : puts;
  }

  /**
   * Returns where a write must leave nothing: its own scope, and its own cells in those of later
   * writes.
   */
  public List<Scope> scopesOf(WriteRecord write) throws IOException {
    return scopesOf(write, false);
  }

  private List<Scope> scopesOf(WriteRecord write, boolean onlyFinished) throws IOException {
    History history = ledger.history();
    List<Scope> scopes = new ArrayList<>();
    List<WriteRecord> later =
        history.laterClears(write).stream()
            .filter(clear -> !onlyFinished || history.isFinished(clear))
            .collect(toList());
    if (!later.isEmpty()) {
      scopes.add(OlderCells.of(write, later));
    }
    if (write.clears != null) {
      scopes.add(OlderCells.than(write));
    }
    Optional<WriteRecord> target = history.at(write.undoes);
    if (target.isPresent() && target.get().kind != WriteKind.DELETE) {
      scopes.add(
          new UndoneCells(target.get(), claims.receiptsOf(target.get()), write.timestamp, history));
    }
    return scopes;
  }

  /** Adds the second half of the question to the verdict on the first. */
  public Verdict ofScopes(WriteRecord write, Verdict puts, List<Scope> scopes) throws IOException {
    try {
      for (Scope scope : scopes) {
        Optional<String> left = scope.findLeft(jobs);
        if (left.isPresent()) {
          return puts.failing(Verdict.Fault.MISMATCH, left);
        }
      }
    } catch (DamageException e) {
      return puts.failing(Verdict.Fault.UNDECIDED, Optional.ofNullable(e.getMessage()));
    }
    return puts.failing(Verdict.Fault.FUTURE_CELL, futureCellInScope(write));
  }

  /** Asks the first half, and again if a later write has begun to clear while the jobs ran. */
  public Verdict ofPuts(WriteRecord write) throws IOException {
    LoadDigest digest = ledger.digestOf(write).orElse(null);
    Claim claim = claims.of(write, digest);
    while (true) {
      Verdict verdict = readBack(write, digest, claim);
      Claim now = verdict.holds() ? claim : claims.of(write, digest);
      if (now.clears.equals(claim.clears)) {
        return verdict;
      }
      claim = now;
    }
  }

  /** Sums are quick, and enough unless something else has happened among the write's keys. */
  private Verdict readBack(WriteRecord write, @Nullable LoadDigest digest, Claim claim)
      throws IOException {
    Regions regions = jobs.table.regions();
    if (digest == null) {
      return claim.receipts.isEmpty() ? Verdict.NO_CELLS : compare(null, claim, regions);
    }
    boolean hasReceipts = claim.receipts.areThere(jobs.cluster.conf());
    if (hasReceipts && !claim.clears.isEmpty()) {
      return compare(digest, claim, regions);
    }
    Findings summed =
        jobs.run(
            "verify",
            new SumJob(write.timestamp),
            jobs.byRegion(regions, digest.ranges(), 1 + digest.cells() / CELLS_PER_TASK));
    Optional<String> difference = digest.differenceFrom(summed.tally.buckets);
    if (difference.isEmpty()) {
      return new Verdict(Verdict.Method.FULL, regions, summed);
    }
    return hasReceipts
        ? compare(digest, claim, regions)
        : withoutReceipts(write, digest, claim, regions, summed);
  }

  private Verdict compare(@Nullable LoadDigest digest, Claim claim, Regions regions)
      throws IOException {
    List<KeyRange> ranges = digest == null ? List.of(KeyRange.ALL) : digest.ranges();
    Findings found;
    try {
      found =
          jobs.run(
              "compare",
              new CompareJob(claim, regions.plan()),
              jobs.byParts(claim.receipts.parts, ranges));
      claim.receipts.requireCount(found.cellsInReceipts);
    } catch (DamageException e) {
      return Verdict.NO_CELLS.failing(
          Verdict.Fault.UNDECIDED,
          Optional.of(
              "only its receipts can tell later writes from faults, and " + e.getMessage()));
    }
    Optional<String> fault = faultIn(found, digest);
    Verdict verdict =
        new Verdict(Verdict.Method.FULL, regions, found).failing(Verdict.Fault.MISMATCH, fault);
    return fault.isEmpty() && found.newerCells == 0
        ? verdict
        : verdict.failing(
            Verdict.Fault.FUTURE_CELL, FutureCells.hiding(jobs, ledger, claim, ranges));
  }

  private Optional<String> faultIn(Findings found, @Nullable LoadDigest digest) throws IOException {
    if (found.faultyRows > 0) {
      return Optional.of(
          String.format(Locale.ROOT, "%,d row(s) differ; %s", found.faultyRows, found.firstFault));
    }
    if (found.expired > 0) {
      return found.lastExpiry > ledger.now()
          ? Optional.ofNullable(found.lastToExpire)
          : Optional.empty();
    }
    // Receipts have only half of each hash, so where all cells are there the sums still count.
    return digest == null || found.superseded + found.newerCells > 0
        ? Optional.empty()
        : digest.differenceFrom(found.tally.buckets);
  }

  /**
   * Decides only what the sums and the ledger can: that all is accounted for, or that nothing could
   * be.
   */
  private Verdict withoutReceipts(
      WriteRecord write, LoadDigest digest, Claim claim, Regions regions, Findings summed)
      throws IOException {
    long age = ledger.now() - write.timestamp;
    Findings accounted = new Findings();
    if (claim.clears.values().stream()
        .anyMatch(
            scope -> scope.ids().isEmpty() && scope.window().covers(requireNonNull(write.span)))) {
      accounted.superseded = digest.cells();
      accounted.hiddenRows = digest.rows();
      return new Verdict(Verdict.Method.FULL, regions, accounted);
    }
    if (age >= claim.lives().getMax()) {
      accounted.expired = digest.cells();
      return new Verdict(Verdict.Method.FULL, regions, accounted);
    }
    Optional<String> difference = digest.differenceFrom(summed.tally.buckets);
    Verdict verdict = new Verdict(Verdict.Method.FULL, regions, summed);
    boolean mayBeExplained =
        summed.newerCells > 0
            || !claim.clears.isEmpty()
            || claim.mayHaveExpired(age)
            || summed.tally.cells() > digest.cells();
    return !mayBeExplained
        ? verdict.failing(Verdict.Fault.MISMATCH, difference)
        : verdict.failing(
            Verdict.Fault.UNDECIDED,
            difference.map(
                text ->
                    text
                        + ". Later writes may explain that, but the receipts that would tell are"
                        + " gone from "
                        + SourceFile.shown(digest.receipts())));
  }

  /**
   * Asks the first half of a bulk load that HBase has just taken, without reading it back unless in
   * doubt.
   */
  public Verdict ofPuts(WriteRecord write, FileEvidence files, Set<Path> taken) throws IOException {
    Regions regions = jobs.table.regions();
    Optional<String> doubt =
        ledger.history().laterClears(write).isEmpty()
            ? files.doubt(taken, regions)
            : Optional.of("later writes lie among these rows");
    if (doubt.isPresent()) {
      jobs.progress.note("Reading every cell back, since " + doubt.get());
      return ofPuts(write);
    }
    Findings written = new Findings();
    written.tally.add(files.written);
    return new Verdict(Verdict.Method.FILES, regions, written);
  }

  /** Returns a cell that would fail the proof of a write which has not begun, if there is one. */
  public Optional<String> futureCell(WriteRecord write, @Nullable LoadDigest digest)
      throws IOException {
    Optional<String> inScope = futureCellInScope(write);
    return inScope.isPresent() || digest == null
        ? inScope
        : FutureCells.hiding(jobs, ledger, claims.of(write, digest), digest.ranges());
  }

  private Optional<String> futureCellInScope(WriteRecord write) throws IOException {
    return write.clears == null
        ? Optional.empty()
        : FutureCells.outlasting(jobs, ledger, write.clears);
  }

  /** Asks the first half of only a few of a finished write's rows, with no job and no receipts. */
  public SpotCheck spotCheck(WriteRecord write) throws IOException {
    return new SpotCheck(jobs, ledger, write, claims);
  }

  /**
   * Refuses receipts without checksums that miss one of the write's cells. The releases that wrote
   * those verified no write beside another client's cell at its timestamp.
   */
  public void requireWholeReceipts(WriteRecord write, LoadDigest digest) throws IOException {
    if (!digest.checksummed) {
      Claim claim = claims.of(write, digest);
      CompareJob job = new CompareJob(claim, SplitPlan.of(List.of()));
      if (jobs.run("compare", job, jobs.byParts(digest.partitions, digest.ranges())).strangers
          > 0) {
        throw DamageException.damaged(digest.receipts());
      }
    }
  }
}

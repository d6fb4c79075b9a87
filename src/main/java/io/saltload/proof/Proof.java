package io.saltload.proof;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.layout.Regions;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
  private final TableJobs jobs;
  private final Ledger ledger;
  private final TableDescriptor table;

  public Proof(TableJobs jobs, Ledger ledger, TableDescriptor table) {
    this.jobs = jobs;
    this.ledger = ledger;
    this.table = table;
  }

  /** Asks the whole question of a write that has begun to change rows. */
  public Verdict of(WriteRecord write) throws IOException {
    Verdict puts = ofPuts(write);
    if (puts.fault == Verdict.Fault.MISMATCH
        && write.kind == WriteKind.UNDO
        && ledger.history().hasLaterUndo(write)) {
      return Verdict.undecided("a later undo has changed its rows");
    }
    // Where the puts are undecided, an older cell is still a fault for certain.
    return puts.holds() || puts.fault == Verdict.Fault.UNDECIDED
        ? ofScopes(write, puts, scopesOf(write, WriteState.DONE))
        : puts;
  }

  /** Asks the first half, and again if a later write has begun to clear while the jobs ran. */
  public Verdict ofPuts(WriteRecord write) throws IOException {
    try {
      for (Claim claim = claimOf(write); ; ) {
        Verdict verdict = new ReadBack(jobs, ledger, claim).verdict();
        Claim now = verdict.holds() ? claim : claimOf(write);
        if (now.hasClearsOf(claim)) {
          return verdict;
        }
        claim = now;
      }
    } catch (DamageException e) {
      return Verdict.undecided(e.getMessage());
    }
  }

  /**
   * Asks the first half of a bulk load that HBase has just taken, without reading it back unless in
   * doubt.
   */
  public Verdict ofPuts(WriteRecord write, FileEvidence files, Set<Path> taken) throws IOException {
    Regions regions = jobs.table.regions();
    History history = ledger.history();
    Optional<String> doubt =
        history.laterClears(write).isEmpty() && history.laterCellClears(write).isEmpty()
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

  /** Asks the first half of only a few of a finished write's rows, with no job and no receipts. */
  public SpotCheck spotCheck(WriteRecord write) throws IOException {
    SpotCheck first = new SpotCheck(jobs, claimOf(write), ledger.now());
    // A write that has just cleared those rows is in the ledger by now.
    return first.missing.isEmpty() ? first : new SpotCheck(jobs, claimOf(write), ledger.now());
  }

  /**
   * Returns where a write must leave nothing: its own scope, and its own cells where later writes
   * have begun to clear.
   */
  public List<Scope> scopesOf(WriteRecord write) throws IOException {
    return scopesOf(write, WriteState.REPLACING);
  }

  /** Returns a write's own cells where later writes have begun to clear. */
  public List<Scope> overtakenCellsOf(WriteRecord write) throws IOException {
    return overtakenCellsOf(write, ledger.history(), WriteState.REPLACING);
  }

  private List<Scope> overtakenCellsOf(WriteRecord write, History history, WriteState ofLaterWrites)
      throws IOException {
    List<Scope> scopes = new ArrayList<>();
    List<WriteRecord> later =
        history.laterClears(write).stream()
            .filter(clear -> clear.hasReached(ofLaterWrites))
            .collect(toList());
    if (!later.isEmpty()) {
      scopes.add(OlderCells.of(write, later));
    }
    List<RowFiles> lists = new ArrayList<>();
    for (WriteRecord load : history.laterCellClears(write)) {
      if (load.hasReached(ofLaterWrites) && write.span != null) {
        clearsOf(load).ifPresent(lists::add);
      }
    }
    if (!lists.isEmpty()) {
      scopes.add(ClearedCells.of(write, lists));
    }
    return scopes;
  }

  /** Returns the single cells that a load clears, unless it is done and its folder is gone. */
  private Optional<RowFiles> clearsOf(WriteRecord load) throws IOException {
    RowFiles list = RowFiles.clearsOf(load, ledger);
    return list.isEmpty() || (load.state == WriteState.DONE && !list.areThere(jobs.cluster.conf()))
        ? Optional.empty()
        : Optional.of(list);
  }

  private List<Scope> scopesOf(WriteRecord write, WriteState ofLaterWrites) throws IOException {
    History history = ledger.history();
    List<Scope> scopes = overtakenCellsOf(write, history, ofLaterWrites);
    if (write.clears != null) {
      scopes.add(OlderCells.than(write));
    }
    if (write.clearsCells) {
      clearsOf(write).ifPresent(list -> scopes.add(ClearedCells.by(write, list)));
    }
    WriteRecord target = history.at(write.undoes).orElse(null);
    if (target != null && target.kind != WriteKind.DELETE) {
      scopes.add(
          new UndoneCells(
              target,
              RowFiles.receiptsOf(target, ledger.digestOf(target).orElseThrow()),
              write.timestamp,
              history));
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
      return Verdict.undecided(e.getMessage());
    }
    return puts.failing(Verdict.Fault.FUTURE_CELL, futureCellInScope(write));
  }

  /** Returns a cell that would fail the proof of a write which has not begun, if there is one. */
  public Optional<String> futureCell(WriteRecord write, @Nullable WriteDigest digest)
      throws IOException {
    Optional<String> inScope = futureCellInScope(write);
    return inScope.isPresent() || digest == null
        ? inScope
        : FutureCells.hiding(jobs, ledger, claimOf(write, digest));
  }

  private Optional<String> futureCellInScope(WriteRecord write) throws IOException {
    return write.clears == null
        ? Optional.empty()
        : FutureCells.outlasting(jobs, ledger, write.clears);
  }

  /**
   * Refuses receipts without checksums that miss one of the write's cells. The releases that wrote
   * those verified no write beside another client's cell at its timestamp.
   */
  public void requireWholeReceipts(WriteRecord write) throws IOException {
    Claim claim = claimOf(write);
    if (claim.digest != null
        && !claim.digest.checksummed
        && new ReadBack(jobs, ledger, claim).compare().strangers > 0) {
      throw DamageException.damaged(claim.receipts.folder());
    }
  }

  private Claim claimOf(WriteRecord write) throws IOException {
    return claimOf(write, ledger.digestOf(write).orElse(null));
  }

  private Claim claimOf(WriteRecord write, @Nullable WriteDigest digest) throws IOException {
    return new Claim(jobs.cluster.conf(), ledger, table, write, digest);
  }
}

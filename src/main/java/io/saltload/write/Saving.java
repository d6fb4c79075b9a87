package io.saltload.write;

import static io.saltload.SaltloadException.badData;
import static io.saltload.SaltloadException.badOptions;
import static java.util.Objects.requireNonNull;

import io.saltload.input.record.Allow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.Savings;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.Births;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.receipt.SavedCells;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Looks at what a write is about to overwrite or clear: counts it, refuses too much, and saves it
 * for an undo.
 */
public final class Saving {

  private final TableWork table;
  private final TableJobs jobs;
  private final WriteRecord write;
  private final @Nullable WriteDigest staged;

  public Saving(TableWork table, TableJobs jobs, WriteRecord write, @Nullable WriteDigest staged) {
    this.table = table;
    this.jobs = jobs;
    this.write = write;
    this.staged = staged;
  }

  /** Returns a record for a dry run, which is in no ledger. */
  public static WriteRecord unplanned(@Nullable RowScope clears) {
    WriteRecord plan = new WriteRecord();
    // Above every cell in the table, as a write planned now would be.
    plan.timestamp = Long.MAX_VALUE - 1;
    plan.clears = clears;
    return plan;
  }

  /** Saves nothing, and refuses nothing. */
  public Loss count() throws IOException {
    return search(write.clears, null);
  }

  /** Only for a write that has changed no row yet. */
  Loss save(Safeguards safeguards) throws IOException {
    try {
      requireNoFutureCell();
      if (safeguards.savesForUndo) {
        return keep(safeguards);
      }
      Loss loss =
          safeguards.mostRemoved != null || write.kind == WriteKind.DELETE ? count() : new Loss();
      requireAllowed(loss, safeguards);
      return loss;
    } catch (DamageException ownReceipts) {
      // Left in place, the build would be offered to the next run.
      table.dropHFiles(write);
      throw ownReceipts;
    }
  }

  private Loss keep(Safeguards safeguards) throws IOException {
    long at = table.ledger.now();
    Path folder = table.folders.newSaved(write.id);
    Loss loss = search(write.clears, folder);
    requireAllowed(loss, safeguards);
    if (loss.savedCells == 0) {
      table.folders.remove(folder);
      loss.savings = new Savings(at, loss.widened);
      return loss;
    }
    long checksum =
        SavedCells.writeIndex(
            table.cluster.conf(),
            folder,
            requireNonNull(loss.parts),
            loss.filled,
            table.layout.isStored()
                ? table.layout
                : TableLayout.storedIn(table.descriptor).orElse(table.layout));
    loss.savings =
        new Savings(
            at, loss.overwritten, loss.removed, loss.widened, folder, loss.savedCells, checksum);

    return loss;
  }

  private Loss search(@Nullable RowScope clears, @Nullable Path keepIn) throws IOException {
    List<KeyRange> ranges =
        clears != null ? clears.ranges(jobs.keys) : rangesOf(requireNonNull(staged));
    if (RangeProbe.findsNoRow(jobs.table, ranges)) {
      return new Loss();
    }
    SplitPlan parts =
        clears != null ? jobs.table.regions().plan() : requireNonNull(staged).partitions;
    RowFiles receipts = staged == null ? RowFiles.NONE : RowFiles.receiptsOf(write, staged);
    Births births =
        keepIn == null
            ? null
            : new Births(table.ledger, undo -> write.extent().filter(undo::touches).isPresent());
    RowFiles cleared = staged == null ? RowFiles.NONE : RowFiles.clearsOf(write.timestamp, staged);
    Loss loss =
        jobs.run(
            "save",
            new SaveJob(write.timestamp, receipts, cleared, clears, births),
            jobs.byParts(parts, ranges),
            keepIn);
    loss.parts = parts;
    return loss;
  }

  /** A withdrawn record may lie beyond the rows that are put. */
  private List<KeyRange> rangesOf(WriteDigest digest) {
    return digest.withdraws()
        ? RowScope.of(requireNonNull(digest.cleared).span).ranges(jobs.keys)
        : digest.ranges();
  }

  public void requireNoFutureCell() throws IOException {
    Optional<String> cell = table.proof(jobs).futureCell(write, staged);
    if (cell.isPresent()) {
      throw Advice.futureCell(cell.get());
    }
  }

  /** A delete takes all versions of a cell, and only the latest is saved. */
  private void requireNoLostVersions(Loss loss, Safeguards safeguards) {
    if (staged != null
        && staged.cleared != null
        && loss.overwritten + loss.removed > 0
        && table.layout.isOfAnothers()
        && safeguards.savesForUndo
        && !safeguards.allows(Allow.LATEST_VERSIONS)
        && Arrays.stream(table.descriptor.getColumnFamilies())
            .anyMatch(family -> family.getMaxVersions() > 1)) {
      throw badOptions(
          "The load's nulls or withdrawals would delete every version of their cells in another"
              + " program's table, and an undo puts back only the latest; no row was changed. Pass"
              + " %s if the older ones may go",
          Allow.LATEST_VERSIONS.option());
    }
  }

  /** A percentage is of the window's rows of every id. */
  public void requireAllowed(Loss loss, Safeguards safeguards) throws IOException {
    requireNoLostVersions(loss, safeguards);
    Allowance most = safeguards.mostRemoved;
    RowScope clears = write.clears;
    if (most == null || clears == null || loss.removed == 0) {
      return;
    }
    long inWindow =
        most.isShare() && !clears.ids().isEmpty()
            ? search(RowScope.of(clears.window()), null).met
            : loss.met;
    if (!most.allows(loss.removed, inWindow)) {
      throw badData(
          "%,d of %,d row(s) would be removed from %s, over --max-removed %s; no row was changed."
              + " %s",
          loss.removed,
          inWindow,
          clears,
          most,
          most.isShare() && loss.removed == inWindow
              ? "That is all of the window, so if it is meant, give the limit as a count of rows"
              : "Check the options and the delivery, or raise the limit");
    }
  }
}

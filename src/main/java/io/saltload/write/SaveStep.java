package io.saltload.write;

import static io.saltload.SaltloadException.badData;

import io.saltload.SaltloadException;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.Savings;
import io.saltload.ledger.WriteKind;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.ScanJobs;
import io.saltload.retract.Loss;
import io.saltload.retract.Retraction;
import io.saltload.retract.Saving;
import io.saltload.write.options.Allowance;
import io.saltload.write.options.Safeguards;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Counts what a write will overwrite or delete, refuses too much, and saves it for an undo. */
public final class SaveStep {
  /** Above every cell in the table, as a write planned now would be. */
  public static final long NOT_YET_PLANNED = Long.MAX_VALUE - 1;

  private final TableWork work;
  private final Safeguards safeguards;

  public SaveStep(TableWork work, Safeguards safeguards) {
    this.work = work;
    this.safeguards = safeguards;
  }

  /** Returns the loss. Nothing is saved, and nothing refused. */
  public Loss count(ScanJobs scans, @Nullable LoadDigest digest, @Nullable RowScope removes)
      throws IOException {
    return Saving.run(scans, work.layout, NOT_YET_PLANNED, digest, removes, null);
  }

  /** A write's loss, and what its record is to say of it. */
  public static final class Saved {
    public final Loss loss;
    public final @Nullable Savings savings;

    private Saved(Loss loss, @Nullable Savings savings) {
      this.loss = loss;
      this.savings = savings;
    }
  }

  /** Only for a write that has changed no row yet. One that would remove too much is cancelled. */
  public Saved run(LedgerEntry entry, @Nullable LoadDigest digest) throws IOException {
    LoadRecord write = entry.record;
    if (!safeguards.savesForUndo
        && safeguards.mostRemoved == null
        && write.kind != WriteKind.DELETE) {
      return new Saved(new Loss(), null);
    }
    long at = work.ledger.now();
    Path folder = safeguards.savesForUndo ? work.folders.newSaved(write.id) : null;
    ScanJobs scans = work.scans(write);
    Loss loss = Saving.run(scans, work.layout, write.timestamp, digest, write.removes, folder);
    try {
      requireAllowed(scans, loss, write.removes);
    } catch (SaltloadException tooMany) {
      if (folder != null) {
        work.folders.fs.delete(folder, true);
      }
      work.cancel(entry);
      throw tooMany;
    }
    if (loss.savedAny()
        && Arrays.stream(work.descriptor.getColumnFamilies())
            .anyMatch(family -> family.getEncryptionType() != null)) {
      work.steps.warn(
          "The table is encrypted, but the cells saved for an undo are not; clean removes them, and"
              + " --no-undo saves none");
    }
    return new Saved(
        loss,
        folder == null
            ? null
            : new Savings(
                at, loss.savedAny() ? folder.toUri().toString() : null, loss.overwritten));
  }

  /** A percentage is of the window's rows of every id. */
  public void requireAllowed(ScanJobs scans, Loss loss, @Nullable RowScope removes)
      throws IOException {
    Allowance most = safeguards.mostRemoved;
    if (most == null || removes == null || loss.removed == 0) {
      return;
    }
    long inWindow =
        most.isShare() && !removes.ids().isEmpty()
            ? new Retraction(scans, work.layout.keys())
                .countOlder(RowScope.of(removes.window()), NOT_YET_PLANNED)
            : loss.met;
    if (!most.allows(loss.removed, inWindow)) {
      throw badData(
          "%,d of %,d row(s) would be removed from %s, over --max-removed %s; no row was changed."
              + " %s",
          loss.removed,
          inWindow,
          removes,
          most,
          most.isShare() && loss.removed == inWindow
              ? "That is all of the window, so if it is meant, give the limit as a count of rows"
              : "Check the options and the delivery, or raise the limit");
    }
  }
}

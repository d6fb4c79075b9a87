package io.saltload.write;

import static io.saltload.SaltloadException.badOptions;
import static java.util.Objects.requireNonNull;

import io.saltload.SaltloadException;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadDetail;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Verdict;
import io.saltload.write.plan.Delivery;
import io.saltload.write.plan.LoadName;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One driver's hold on a write in the ledger: the record as last read, and what it has seen itself.
 */
final class RecordedWrite {
  /** Further ahead of HBase's clock than this, a timestamp hides other writers' cells for long. */
  private static final long CLOCK_TOLERANCE_MILLIS = 60_000;

  final Ledger ledger;
  private final boolean wasVerified;
  private LedgerEntry entry;
  private @Nullable CheckedBuild build;
  private @Nullable Verdict verdict;

  private RecordedWrite(Ledger ledger, LedgerEntry entry) {
    this.ledger = ledger;
    this.entry = entry;
    wasVerified = entry.record.hasReached(WriteState.VERIFIED);
  }

  /** Finds the record of an earlier run of this command, or makes one. */
  static RecordedWrite of(LoadContext load, Ledger ledger, Delivery delivery) throws IOException {
    LedgerEntry entry = new LoadName(load.target.layout, delivery, load.options).record(ledger);
    if (entry.record.timestamp > ledger.now() + CLOCK_TOLERANCE_MILLIS) {
      load.steps.warn(
          "An earlier load took its timestamp from a clock that was ahead, so this one has "
              + Instant.ofEpochMilli(entry.record.timestamp)
              + " to come after it. Until then, its cells hide those that others put");
    }
    return new RecordedWrite(ledger, entry);
  }

  LedgerEntry entry() {
    return entry;
  }

  LoadRecord record() {
    return entry.record;
  }

  LoadDigest digest() {
    return entry.detail().digest;
  }

  boolean hasReached(WriteState state) {
    return entry.record.hasReached(state);
  }

  void refresh() throws IOException {
    entry = ledger.reread(entry);
  }

  void advance(WriteState state, Consumer<LoadRecord.Builder> change, @Nullable LoadDetail detail)
      throws IOException {
    entry = ledger.advance(ledger.reread(entry), state, change, detail);
  }

  void finish(TableWork table, boolean changedRows) throws IOException {
    entry = table.finish(entry, changedRows);
  }

  /** Returns whether an undo has come since the plan, whose cells would hide this load's. */
  boolean isDisplaced() throws IOException {
    return !hasReached(WriteState.COMMITTING) && ledger.history().hasLaterUndo(entry.record);
  }

  /**
   * Cancels a displaced load so that it can be planned anew, unless it would then overwrite later
   * writes.
   */
  void requireItsPlace(TableWork table) throws IOException {
    if (isDisplaced()) {
      List<String> later = laterWrites();
      if (!later.isEmpty()) {
        throw badOptions(
            "Load %s cannot keep its place in the order of writes, as an undo has changed rows"
                + " among its own since; no row was loaded. Drop it with undo --load-id, and run it"
                + " again if it should overwrite the later writes %s",
            entry.record.id, Advice.named(later));
      }
      table.cancel(entry);
      refresh();
    }
    entry.record.requireNotUndone();
  }

  /** Returns whether the record, as last read, was verified after this driver took it up. */
  boolean isOvertaken() {
    return !wasVerified && hasReached(WriteState.VERIFIED);
  }

  boolean wasVerifiedByAnother(Exception failure) {
    try {
      refresh();
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    return isOvertaken();
  }

  void note(CheckedBuild own) {
    build = own;
  }

  /** Returns whether the table holds the build, and then the ledger says so too. */
  boolean note(Verdict found) throws IOException {
    verdict = found;
    refresh();
    entry.record.requireNotUndone();
    if (found.mismatch == null) {
      long now = ledger.now();
      advance(
          WriteState.VERIFIED,
          record -> {
            record.settledAt = now;
            record.superseded = found.findings.superseded;
            record.proof = found.proof;
          },
          new LoadDetail(digest(), found.spread()));
    }
    return found.mismatch == null;
  }

  SaltloadException mismatch() throws IOException {
    return new SaltloadException(
        SaltloadException.Kind.MISMATCH,
        "The table does not hold what load %s wrote: %s. The same command builds and commits it"
            + " again, which cannot bring back rows that were deleted since it began. %s",
        entry.record.id,
        requireNonNull(verdict).mismatch,
        Advice.loadAgain(ledger.history(), entry.record));
  }

  List<String> laterWrites() throws IOException {
    return ledger.history().laterWrites(entry.record);
  }

  /** Returns what is known by now, also after a failure. */
  LoadFigures figures() {
    return LoadFigures.of(entry, build, verdict);
  }

  /** Lets go of all that is large, while a backfill's window waits for the others. */
  void shed() {
    entry = entry.withoutDetail();
    build = null;
    verdict = null;
  }
}

package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.job.Failures;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.FileEvidence;
import io.saltload.proof.Proof;
import io.saltload.proof.Scope;
import io.saltload.proof.Verdict;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Takes any write from its stored state to done.
 *
 * <pre>
 * plan ─► stage ─► save ─► put ─► prove ─► clear ─► prove ─► done
 *   └───────┴───────┴─► failed
 * </pre>
 *
 * There is no lock. Every step is safe to repeat, and to run beside another driver of the same
 * write: they share its timestamp, so they put the same cells.
 */
public final class WriteDriver {
  private static final String DISPLACED =
      "An undo changed rows among its own before it began, so it was planned anew";

  /** Further ahead of HBase's clock than this, a timestamp hides other writers' cells for long. */
  private static final long CLOCK_TOLERANCE_MILLIS = 60_000;

  private final TableWork table;
  private final Ledger ledger;
  private final Steps steps;
  private final Write write;
  private final Safeguards safeguards;

  /** The record as last read, and the state up to which this driver has followed it. */
  private WriteRecord record = new WriteRecord();

  private WriteState followed = WriteState.PLANNED;
  private @Nullable LoadDigest staged;
  private Loss loss = new Loss();
  private Optional<FileEvidence> evidence = Optional.empty();
  private Set<Path> taken = Set.of();
  private @Nullable Verdict verdict;

  /** Plans the write. */
  public WriteDriver(TableWork table, Write write, Safeguards safeguards) throws IOException {
    this.table = table;
    this.write = write;
    this.safeguards = safeguards;
    ledger = table.ledger;
    steps = table.steps;
    plan();
  }

  /**
   * Goes as far as {@code goal}: done, or verified for a write that is to wait before it clears.
   */
  public void run(WriteState goal) throws IOException {
    run(resumeFrom(), goal);
  }

  /** Takes a write that has waited to done, and returns its record. */
  public static WriteRecord finishAfterWait(TableWork table, WriteRecord verified)
      throws IOException {
    WriteDriver driver =
        new WriteDriver(table, () -> table.ledger.reread(verified), Safeguards.NONE);
    driver.run(WriteState.VERIFIED, WriteState.DONE);
    return driver.record;
  }

  @SuppressWarnings("fallthrough") // Each state leads to the next.
  private void run(WriteState from, WriteState goal) throws IOException {
    try {
      switch (from) {
        case FAILED:
        case PLANNED:
        case BUILT:
          stage();
          save();
        // fall through
        case COMMITTING:
          put();
          provePuts();
          if (goal == WriteState.VERIFIED) {
            return;
          }
        // fall through
        case VERIFIED:
        case REPLACING:
          proveCleared(clear());
          finish();
          return;
        case DONE:
          proveAgain();
      }
    } catch (IOException | RuntimeException failure) {
      run(recoverFrom(failure), goal);
    }
  }

  private void plan() throws IOException {
    record = steps.call("plan", write::plan);
    followed = record.state;
    staged = ledger.digestOf(record).orElse(null);
  }

  /** What an earlier run has proved of an unfinished write may have been lost since. */
  private WriteState resumeFrom() {
    return record.hasReached(WriteState.VERIFIED) && record.state != WriteState.DONE
        ? WriteState.COMMITTING
        : record.state;
  }

  private void stage() throws IOException {
    if (record.requireInForce().timestamp > ledger.now() + CLOCK_TOLERANCE_MILLIS) {
      steps.warn(Advice.aheadOfTheClock(record));
    }
    if (staged == null || !write.canReuse(record, staged)) {
      stageAfresh();
      change(
          now -> !now.hasReached(WriteState.COMMITTING),
          now -> describe(now, WriteState.BUILT),
          staged);
    }
  }

  private void stageAfresh() throws IOException {
    Path attempt = table.folders.newAttempt(record.id);
    try {
      ifItPuts("build", () -> staged = write.stage(record, attempt).orElse(null));
    } catch (IOException | RuntimeException e) {
      table.folders.remove(attempt);
      throw e;
    }
  }

  /** Only before the first put does the table still hold all that the write displaces. */
  private void save() throws IOException {
    steps.run(
        "save",
        () -> {
          record = ledger.reread(record).requireInForce();
          if (!record.hasReached(WriteState.COMMITTING)) {
            requireItsPlace();
            loss = new Saving(table, table.jobs(record), record, staged).save(safeguards);
          }
        });
  }

  /**
   * An undo records itself and then looks for staged writes in its way; a write is staged and then
   * looks for undos. So one always sees the other.
   */
  private void requireItsPlace() throws IOException {
    History history = ledger.history();
    if (history.isDisplaced(record)) {
      if (!history.laterWrites(record).isEmpty()) {
        throw Advice.cannotKeepItsPlace(record, history);
      }
      table.fail(record, DISPLACED, write::describe);
      record = ledger.reread(record).requireInForce();
    }
  }

  /**
   * One driver puts what was staged. Any other, or a later run, puts its own if the table lacks
   * some.
   */
  private void put() throws IOException {
    verdict = null;
    if (record.hasReached(WriteState.COMMITTING) || !putFirst()) {
      evidence = Optional.empty();
      followed = Collections.max(List.of(followed, WriteState.COMMITTING));
      if (!write.trustsEarlierPuts(record) || !readBack().holds()) {
        stageAfresh();
        verdict = null;
        commit(
            now -> now.state == followed && now.state != WriteState.DONE,
            now -> describe(now, followed));
      }
    }
  }

  private boolean putFirst() throws IOException {
    evidence = write.inspect(record, table.jobs(record));
    return commit(
        now -> now.state == WriteState.BUILT,
        now -> {
          describe(now, WriteState.COMMITTING);
          now.savings = loss.savings;
          now.removed = now.clears == null ? now.removed : loss.removed;
        });
  }

  /** Says in the ledger that rows may change, and if the record allowed that, puts the cells. */
  private boolean commit(Predicate<WriteRecord> condition, Consumer<WriteRecord> claim)
      throws IOException {
    LoadDigest digest = staged;
    if (digest == null) {
      return change(condition, claim, null);
    }
    return steps.call(
        "commit",
        () -> {
          write.confirm(record, digest);
          if (!change(condition, claim.andThen(now -> now.noteCommit(digest)), digest)) {
            return false;
          }
          followed = Collections.max(List.of(followed, WriteState.COMMITTING));

          taken = write.put(record, digest);
          return true;
        });
  }

  private void provePuts() throws IOException {
    requireVerified(verdict != null ? verdict : readBack());
    advance(WriteState.VERIFIED, now -> {});
    table.tidy(record);
  }

  private Verdict readBack() throws IOException {
    Proof proof = table.proof(record);
    ifItPuts(
        "verify",
        () ->
            verdict =
                evidence.isPresent()
                    ? proof.ofPuts(record, evidence.get(), taken)
                    : proof.ofPuts(record));
    return verdict != null ? verdict : Verdict.NO_CELLS;
  }

  /** Returns the scopes that it has cleared. */
  private List<Scope> clear() throws IOException {
    List<Scope> scopes = table.proof(record).scopesOf(record);
    if (!scopes.isEmpty()) {
      steps.run(
          "clear",
          () -> {
            announceClear();

            for (Scope scope : scopes) {
              scope.clear(table.jobs(record));
            }
          });
    }
    return scopes;
  }

  /** Counts before it clears, so that a resumed write reports the same figure. */
  private void announceClear() throws IOException {
    record = ledger.reread(record).requireInForce();
    if (record.clears != null && !record.hasReached(WriteState.REPLACING)) {
      long removed =
          staged == null
              ? record.removed
              : new Saving(table, table.jobs(record), record, null).count().removed;
      advance(WriteState.REPLACING, now -> now.removed = removed);
    }
  }

  private void proveCleared(List<Scope> scopes) throws IOException {
    if (!scopes.isEmpty()) {
      Verdict puts = verdict != null ? verdict : Verdict.NO_CELLS;
      verdict = steps.call("verify", () -> table.proof(record).ofScopes(record, puts, scopes));
      requireVerified(verdict);
    }
  }

  private void finish() throws IOException {
    write.conclude();
    long time = ledger.now();
    advance(
        WriteState.DONE,
        now -> {
          now.commits = List.of();
          now.settledAt = time;
        });
  }

  /**
   * Without its receipts a write may be beyond proof, and then only a loss that shows is a failure.
   */
  private void proveAgain() throws IOException {
    Proof proof = table.proof(record);
    Verdict found = steps.call("verify", () -> proof.of(record));
    verdict = found;
    if (found.fault == Verdict.Fault.UNDECIDED
        && (record.kind == WriteKind.UNDO || proof.spotCheck(record).missing.isEmpty())) {
      steps.warn(record.id + " was proved when it ran, and cannot be again: " + found.why);
    } else {
      requireVerified(found);
    }
  }

  private void requireVerified(Verdict found) throws IOException {
    record = ledger.reread(record).requireInForce();
    if (!found.holds()) {
      throw Advice.notVerified(record, found, ledger.history());
    }
  }

  /**
   * Returns the state to go on from if the failure was only the doing of another driver, and else
   * throws it.
   */
  private WriteState recoverFrom(Exception failure) throws IOException {
    try {
      record = ledger.reread(record);
    } catch (IOException unreachable) {
      failure.addSuppressed(unreachable);
      throw ExceptionUtils.<RuntimeException>rethrow(failure);
    }
    if (DISPLACED.equals(record.error)) {
      plan();
      return resumeFrom();
    }
    if (record.isInForce()
        && record.hasReached(WriteState.COMMITTING)
        && record.state.compareTo(followed) > 0) {
      // It has moved the staged files, or tidied this one's away.
      followed = record.state;
      return WriteState.COMMITTING;
    }
    if (Refusals.endsAWrite(failure)) {
      table.fail(record, String.valueOf(Failures.explain(failure).getMessage()), write::describe);
    } else if (!(failure instanceof SaltloadException)) {
      record.requireInForce();
    }
    throw ExceptionUtils.<RuntimeException>rethrow(failure);
  }

  private void describe(WriteRecord now, WriteState state) {
    write.describe(now);
    now.state = state;
  }

  private void advance(WriteState state, Consumer<WriteRecord> figures) throws IOException {
    change(now -> !now.hasReached(state), figures.andThen(now -> now.state = state), null);
    followed = Collections.max(List.of(followed, state));
  }

  private boolean change(
      Predicate<WriteRecord> condition, Consumer<WriteRecord> change, @Nullable LoadDigest digest)
      throws IOException {
    boolean changed =
        ledger.changeIf(record, condition.and(WriteRecord::isInForce), change, digest);
    record = ledger.reread(record).requireInForce();
    return changed;
  }

  /** A delete has no cells, so it announces no step about them. */
  private void ifItPuts(String step, Steps.Action action) throws IOException {
    if (record.kind != WriteKind.DELETE) {
      steps.run(step, action);
    }
  }

  public WriteRecord record() {
    return record;
  }

  public Optional<LoadDigest> staged() {
    return Optional.ofNullable(staged);
  }

  /** Returns what the last proof found, if one has run. */
  public Optional<Verdict> verdict() {
    return Optional.ofNullable(verdict);
  }
}

package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.job.Failures;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.FileEvidence;
import io.saltload.proof.Proof;
import io.saltload.proof.Scope;
import io.saltload.proof.Verdict;
import java.io.Closeable;
import java.io.IOException;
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
  private final Steps steps;
  private final Write write;
  private final Safeguards safeguards;
  private final boolean hidesPlainText;
  private HeldRecord record;

  // What one step leaves for a later one.
  private @Nullable WriteDigest staged;
  private Loss loss = new Loss();
  private Optional<FileEvidence> evidence = Optional.empty();
  private Set<Path> taken = Set.of();
  private @Nullable Verdict verdict;

  /** Plans the write. */
  public WriteDriver(TableWork table, Write write, Safeguards safeguards) throws IOException {
    this.table = table;
    this.write = write;
    hidesPlainText = table.hidesPlainText(safeguards);
    this.safeguards = hidesPlainText ? safeguards.savingNothing() : safeguards;
    steps = table.steps;
    plan();
  }

  /**
   * Goes as far as {@code goal}: done, or verified for a write that is to wait before it clears.
   */
  public void run(WriteState goal) throws IOException {
    runAndWipe(resumeFrom(), goal);
  }

  private void runAndWipe(WriteState from, WriteState goal) throws IOException {
    Closeable wipe =
        () -> {
          if (hidesPlainText && from != WriteState.DONE) {
            table.wipe(record());
          }
        };
    try (wipe) {
      run(from, goal);
    }
  }

  /** Takes a write that has waited to done, and returns its record. */
  public static WriteRecord finishAfterWait(
      TableWork table, WriteRecord verified, Safeguards safeguards) throws IOException {
    WriteDriver driver = new WriteDriver(table, () -> table.ledger.reread(verified), safeguards);
    driver.runAndWipe(WriteState.VERIFIED, WriteState.DONE);
    return driver.record();
  }

  @SuppressWarnings("fallthrough") // Each state leads to the next.
  private void run(WriteState from, WriteState goal) throws IOException {
    try {
      switch (from) {
        case PLANNED:
        case BUILT:
          stage();
          save();
        // fall through
        case COMMITTING:
          put();
          provePuts(goal);
          if (goal == WriteState.VERIFIED) {
            break;
          }
        // fall through
        case VERIFIED:
        case REPLACING:
          proveCleared(clear());
          finish();
          break;
        case DONE:
          proveAgain();
          break;
        case FAILED:
          record.current();
      }
    } catch (IOException | RuntimeException failure) {
      run(recoverFrom(failure), goal);
    }
  }

  private void plan() throws IOException {
    record = new HeldRecord(table.ledger, steps.call("plan", write::plan));
    staged = table.ledger.digestOf(record()).orElse(null);
  }

  /** What an earlier run has proved of an unfinished write may have been lost since. */
  private WriteState resumeFrom() {
    WriteState state = record().state;
    return state == WriteState.VERIFIED || state == WriteState.REPLACING
        ? WriteState.COMMITTING
        : state;
  }

  private void stage() throws IOException {
    if (record().requireInForce().timestamp > table.ledger.now() + CLOCK_TOLERANCE_MILLIS) {
      steps.warn(Advice.aheadOfTheClock(record()));
    }
    if (staged == null || !write.canReuse(record(), staged)) {
      cellStep(
          "build",
          () -> {
            stageAfresh();
            return record.changeIf(
                now -> !now.hasReached(WriteState.COMMITTING),
                described(now -> now.state = WriteState.BUILT),
                staged);
          });
    }
  }

  private void stageAfresh() throws IOException {
    Path attempt = table.folders.newAttempt(record().id);
    try {
      staged = write.stage(record(), attempt).orElse(null);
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
          if (!record.current().hasReached(WriteState.COMMITTING)) {
            requireItsPlace();
            loss = new Saving(table, table.jobs(record()), record(), staged).save(safeguards);
            if (staged != null && (loss.savings == null || loss.overwritten > 0)) {
              write.requireOverwritable(record(), staged, loss);
            }
          }
        });
  }

  /**
   * An undo records itself and then looks for staged writes in its way; a write is staged and then
   * looks for undos. So one always sees the other.
   */
  private void requireItsPlace() throws IOException {
    History history = table.ledger.history();
    if (history.isDisplaced(record())) {
      if (!history.laterWrites(record()).isEmpty()) {
        throw Advice.cannotKeepItsPlace(record(), history);
      }
      table.fail(record(), DISPLACED, write::describe);
      record.current();
    }
  }

  /**
   * One driver puts what was staged. Any other, or a later run, stages and puts its own if the
   * table lacks some.
   */
  private void put() throws IOException {
    verdict = null;
    if (!record().hasReached(WriteState.COMMITTING) && putFirst()) {
      return;
    }
    evidence = Optional.empty();
    record.follow(WriteState.COMMITTING);
    if (!write.trustsEarlierPuts(record()) || !readBack().holds()) {
      steps.run("build", this::stageAfresh);
      verdict = null;
      commit(now -> !record.isOvertaken(now) && now.state != WriteState.DONE, now -> {});
    }
  }

  private boolean putFirst() throws IOException {
    evidence = write.inspect(record(), table.jobs(record()));
    return commit(
        now -> now.state == WriteState.BUILT,
        now -> {
          now.state = WriteState.COMMITTING;
          now.savings = loss.savings;
          now.removed = now.clears == null ? now.removed : loss.removed;
        });
  }

  /** Says in the ledger that rows may change and, if the record allowed that, puts the cells. */
  private boolean commit(Predicate<WriteRecord> condition, Consumer<WriteRecord> claim)
      throws IOException {
    WriteDigest digest = staged;
    if (digest == null) {
      return record.changeIf(condition, claim, null);
    }
    return steps.call(
        "commit",
        () -> {
          write.confirm(record(), digest);
          boolean claimed =
              record.changeIf(
                  condition, described(claim).andThen(now -> now.noteCommit(digest)), digest);
          if (claimed) {
            record.follow(WriteState.COMMITTING);
            taken = write.put(record(), digest);
          }
          return claimed;
        });
  }

  private void provePuts(WriteState goal) throws IOException {
    Verdict puts = verdict != null ? verdict : readBack();
    if (!puts.holds() || goal == WriteState.VERIFIED) {
      // It may get no further, and its put may have brought back rows that a later write had
      // removed.
      for (Scope overtaken : table.proof(record()).overtakenCellsOf(record.current())) {
        steps.run("clear", () -> overtaken.clear(table.jobs(record())));
      }
    }
    requireVerified(puts);
    record.advance(WriteState.VERIFIED, now -> {});
    table.tidy(record());
  }

  private Verdict readBack() throws IOException {
    Proof proof = table.proof(record());
    verdict =
        cellStep(
            "verify",
            () ->
                evidence.isPresent()
                    ? proof.ofPuts(record(), evidence.get(), taken)
                    : proof.ofPuts(record()));
    return verdict;
  }

  /** Returns the scopes that it has cleared. */
  private List<Scope> clear() throws IOException {
    List<Scope> scopes = table.proof(record()).scopesOf(record());
    if (!scopes.isEmpty()) {
      steps.run(
          "clear",
          () -> {
            announceClear();
            for (Scope scope : scopes) {
              scope.clear(table.jobs(record()));
            }
          });
    }
    return scopes;
  }

  /**
   * Counts before it clears, so that a resumed write reports the same figure. A delete has when it
   * saved.
   */
  private void announceClear() throws IOException {
    WriteRecord now = record.current();
    if ((now.clears != null || now.clearsCells) && !now.hasReached(WriteState.REPLACING)) {
      long removed =
          staged == null || now.clears == null
              ? now.removed
              : new Saving(table, table.jobs(now), now, null).count().removed;
      record.advance(WriteState.REPLACING, clearing -> clearing.removed = removed);
    }
  }

  private void proveCleared(List<Scope> scopes) throws IOException {
    if (!scopes.isEmpty()) {
      Verdict puts = verdict != null ? verdict : Verdict.NO_CELLS;
      verdict = steps.call("verify", () -> table.proof(record()).ofScopes(record(), puts, scopes));
      requireVerified(verdict);
    }
  }

  private void finish() throws IOException {
    write.conclude();
    long time = table.ledger.now();
    record.advance(
        WriteState.DONE,
        now -> {
          now.commits = List.of();
          now.settledAt = time;
          now.error = null;
        });
  }

  /**
   * Without its receipts a write may be beyond proof, and then only a loss that shows is a failure.
   */
  private void proveAgain() throws IOException {
    Proof proof = table.proof(record());
    verdict = steps.call("verify", () -> proof.of(record()));
    if (verdict.fault == Verdict.Fault.UNDECIDED
        && (record().kind == WriteKind.UNDO || proof.spotCheck(record()).missing.isEmpty())) {
      steps.warn(record().id + " was proved when it ran, and cannot be again: " + verdict.why);
    } else {
      requireVerified(verdict);
    }
  }

  private void requireVerified(Verdict found) throws IOException {
    WriteRecord now = record.current();
    if (!found.holds()) {
      throw Advice.notVerified(now, found, table.ledger.history());
    }
  }

  /**
   * Returns the state to go on from if the ledger has moved on under this driver. Otherwise throws
   * the failure, and if that ends the write, marks it as failed.
   */
  private WriteState recoverFrom(Exception failure) throws IOException {
    WriteRecord now;
    try {
      now = record.reread();
    } catch (IOException unreachable) {
      failure.addSuppressed(unreachable);
      throw ExceptionUtils.asRuntimeException(failure);
    }
    if (DISPLACED.equals(now.error)) {
      plan();
      return resumeFrom();
    }
    if (now.isInForce() && record.isOvertaken(now)) {
      // The other driver has moved the staged files, or tidied this one's away.
      record.follow(now.state);
      return WriteState.COMMITTING;
    }
    // A message may quote a record, and the ledger is not encrypted.
    String error =
        hidesPlainText ? Refusals.UNQUOTED : String.valueOf(Failures.explain(failure).getMessage());
    if (Refusals.endsAWrite(failure)) {
      table.fail(now, error, write::describe);
    } else if (!(failure instanceof SaltloadException)) {
      now.requireInForce();
    }
    try {
      table.ledger.changeIf(
          now,
          stopped -> stopped.isInForce() && stopped.state != WriteState.DONE,
          stopped -> stopped.error = error);
    } catch (IOException unreachable) {
      failure.addSuppressed(unreachable);
    }
    throw ExceptionUtils.asRuntimeException(failure);
  }

  private Consumer<WriteRecord> described(Consumer<WriteRecord> change) {
    return now -> {
      write.describe(now);
      change.accept(now);
    };
  }

  /** A delete has no cells, so it announces no step about them. */
  private <T> T cellStep(String name, Steps.Step<T> step) throws IOException {
    return record().kind == WriteKind.DELETE ? step.run() : steps.call(name, step);
  }

  public WriteRecord record() {
    return record.get();
  }

  public Optional<WriteDigest> staged() {
    return Optional.ofNullable(staged);
  }

  /** Returns what the last proof found, if one has run. */
  public Optional<Verdict> verdict() {
    return Optional.ofNullable(verdict);
  }
}

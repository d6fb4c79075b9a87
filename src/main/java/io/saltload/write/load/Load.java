package io.saltload.write.load;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Spread;
import io.saltload.write.Advice;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.WorkDir;
import io.saltload.write.WriteDriver;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.KnownFiles;
import io.saltload.write.load.plan.LoadName;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.LoadPlan;
import io.saltload.write.load.plan.TargetTable;
import io.saltload.write.undo.UndoWrite;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The load command, or one window of a backfill: plans a load, hands its write to the driver, and
 * gathers its result, on failure too.
 */
public final class Load {
  /** Gives a load the place in the order of writes that was kept for it, if one was. */
  public interface Reservation {
    Reservation NONE = table -> Optional.empty();

    Optional<WriteRecord> in(TargetTable table) throws IOException;
  }

  private final Cluster cluster;
  private final Ledgers ledgers;
  private final LoadOptions options;
  private final Steps steps;
  private final Reservation reservation;
  private Status status = Status.SKIPPED;
  private LoadFigures figures = new LoadFigures();

  /** What is left to do for a verified write that waits before it clears. */
  private Steps.@Nullable Step<WriteRecord> rest;

  public Load(
      Cluster cluster,
      Ledgers ledgers,
      LoadOptions options,
      Progress progress,
      Reservation reservation) {
    this.cluster = cluster;
    this.ledgers = ledgers;
    this.options = options;
    this.reservation = reservation;
    steps = new Steps(progress);
  }

  public static LoadResult run(Cluster cluster, LoadOptions options, Progress progress) {
    Load load = new Load(cluster, new Ledgers(cluster), options, progress, Reservation.NONE);
    if (options.picksFiles()) {
      load.status = load.steps.attempt(load::deliverDueFiles);
    } else {
      load.deliver(() -> Delivery.list(cluster, options, options.inputs), WriteState.DONE);
    }
    Advice.onCounts(load.figures.counts).ifPresent(load.steps::warn);
    if (load.status == Status.ALREADY_LOADED && !load.figures.laterWrites.isEmpty()) {
      load.steps.warn(Advice.overtaken(load.figures.laterWrites));
    }
    return load.result(Set.of());
  }

  /** Loads each batch of the files that are due, and sums them up. */
  private Status deliverDueFiles() throws IOException {
    for (Delivery batch : steps.call("list", this::dueBatches)) {
      LoadFigures earlier = figures;
      figures = new LoadFigures();
      deliver(() -> batch, WriteState.DONE);
      if (earlier.loadId != null) {
        steps.warn(
            "First finished the earlier load " + earlier.loadId + ", whose counts are included");
        figures.include(earlier);
        status = status == Status.EMPTY && earlier.counts.loaded > 0 ? Status.LOADED : status;
      }
      if (steps.failure() != null) {
        break;
      }
    }
    return status;
  }

  private List<Delivery> dueBatches() throws IOException {
    TargetTable target = TargetTable.inspect(cluster, options.table, options.families());
    TableWork table =
        target.work(
            ledgers, new WorkDir(cluster.conf(), options.workDir, options.table.name), steps);
    return new KnownFiles(
            Delivery.list(cluster.conf(), options.inputs), options, target.exists, table)
        .batches();
  }

  /** Goes as far as {@code goal}. After verified, {@link #finish} does the rest. */
  public void deliver(Steps.Step<Delivery> listing, WriteState goal) {
    status =
        steps.attempt(
            () ->
                deliver(
                    steps.call(
                        "plan",
                        () -> new LoadPlan(cluster, ledgers, options, listing.run(), steps)),
                    goal));
  }

  private Status deliver(LoadPlan plan, WriteState goal) throws IOException {
    figures.note(plan);
    TableWork found = plan.target.work(ledgers, plan.folders, steps);
    Optional<WriteRecord> finished = plan.finished;
    if (finished.isPresent() && (options.sourceTable == null || TableCopy.isCurrent(plan, found))) {
      return confirm(found, finished.get());
    }
    if (plan.input.isEmpty()) {
      return Status.EMPTY;
    }
    if (options.sourceTable != null) {
      TableCopy.requireFaithful(cluster, options.sourceTable, options);
    }
    if (options.dryRun) {
      DryRun.run(plan, found, figures);
      return Status.DRY_RUN;
    }
    SplitPlan splits = plan.input.get().regions.plan();
    TargetTable target = steps.call("presplit", () -> plan.target.establish(splits));
    if (finished.isPresent()) {
      requireNoLaterWrite(found, finished.get());
      warnOfNewWrite(found, finished.get());
    }
    write(plan, target, finished.isPresent(), goal);
    return figures.counts.loaded == 0 ? Status.EMPTY : Status.LOADED;
  }

  private Status confirm(TableWork table, WriteRecord finished) throws IOException {
    WriteDriver driver = new WriteDriver(table, () -> finished, options.safeguards);
    drive(driver, table, WriteState.DONE, Optional::empty);
    if (figures.counts.loaded > 0 || options.replace) {
      return Status.ALREADY_LOADED;
    }
    options.requireRows(figures.counts);
    return Status.EMPTY;
  }

  /** {@code anew} makes it a new write, whatever earlier runs of the command have done. */
  private void write(LoadPlan plan, TargetTable target, boolean anew, WriteState goal)
      throws IOException {
    TableWork table = target.work(ledgers, plan.folders, steps);
    if (options.sourceTable != null) {
      // A run that was killed may have begun to take an outdated copy back.
      History history = table.ledger.history();
      for (WriteRecord earlier :
          new LoadName(target.layout, plan.delivery, options).generations(table.ledger)) {
        if (earlier.undone && !history.isFinished(earlier)) {
          takeBack(table, earlier);
        }
      }
    }
    LoadWrite write =
        new LoadWrite(plan, target, table, () -> place(plan, target, table.ledger, anew));
    WriteDriver driver = new WriteDriver(table, write, options.safeguards);
    try {
      drive(driver, table, goal, write::build);
    } catch (LoadWrite.NothingToReplaceException e) {
      table.cancel(driver.record());
      return;
    } catch (LoadWrite.OutdatedException e) {
      warnOfNewWrite(table, driver.record());
      takeBack(table, driver.record());
      write(plan, target, true, goal);
      return;
    }
    WriteRecord record = driver.record();
    if (options.sourceTable != null) {
      TableCopy.warnOfWritesSince(cluster.table(options.sourceTable), record, steps);
    }
    rest =
        goal == WriteState.DONE
            ? null
            : () -> WriteDriver.finishAfterWait(table, record, options.safeguards);
  }

  private WriteRecord place(LoadPlan plan, TargetTable target, Ledger ledger, boolean anew)
      throws IOException {
    Optional<WriteRecord> reserved = reservation.in(target);
    if (reserved.isPresent() && !anew) {
      WriteRecord kept = ledger.reread(reserved.get());
      if (kept.isInForce()) {
        return kept;
      }
    }
    return new LoadName(target.layout, plan.delivery, options)
        .record(ledger, anew || options.force);
  }

  private void drive(
      WriteDriver driver, TableWork table, WriteState goal, Supplier<Optional<CheckedBuild>> build)
      throws IOException {
    try {
      driver.run(goal);
    } finally {
      figures.note(driver, build.get());
    }
    figures.laterWrites = table.ledger.history().laterWrites(driver.record());
  }

  private static void requireNoLaterWrite(TableWork table, WriteRecord copy) throws IOException {
    List<String> later = table.ledger.history().laterWrites(copy);
    if (!later.isEmpty()) {
      throw badOptions(
          "The source has changed since load %s, and copying it again would overwrite the later"
              + " writes %s; no row was changed. Pass --force if that is meant",
          copy.id, Advice.named(later));
    }
  }

  private void warnOfNewWrite(TableWork table, WriteRecord earlier) throws IOException {
    List<String> later = table.ledger.history().laterWrites(earlier);
    steps.warn(
        "The source has changed since load "
            + earlier.id
            + ", so this is a new write"
            + (later.isEmpty()
                ? ""
                : ", which overwrites the later writes " + Advice.named(later)));
  }

  /** Undoes a load that has committed some of its rows, and whose source no longer has the rest. */
  private void takeBack(TableWork table, WriteRecord outdated) throws IOException {
    try {
      new WriteDriver(
              table,
              new UndoWrite(table, outdated, options.safeguards),
              options.safeguards.savingNothing())
          .run(WriteState.DONE);
    } catch (SaltloadException refusal) {
      if (refusal.kind() != SaltloadException.Kind.BAD_OPTIONS) {
        throw refusal;
      }
      steps.warn(
          "Load "
              + outdated.id
              + " stays unfinished, and its rows that the source has lost since stay too. "
              + refusal.getMessage());
    }
  }

  /** Clears what a verified load displaces, and marks it done. */
  public void finish() {
    Steps.Step<WriteRecord> waiting = rest;
    rest = null;
    if (waiting != null) {
      status =
          steps.attempt(
              () -> {
                figures.noteRemoved(waiting.run());
                return status;
              });
    }
  }

  public void fail(Throwable cause) {
    status = steps.fail(cause);
  }

  /** Hands over the rows by region and time, of which a long backfill keeps only the sum. */
  public Spread takeSpread() {
    Spread spread = figures.spread;
    figures.spread = Spread.NONE;
    return spread;
  }

  /** The windows of one backfill are no later writes to each other. */
  public LoadResult result(Set<String> siblings) {
    return new LoadResult(options.table.name, status, steps, figures, siblings);
  }
}

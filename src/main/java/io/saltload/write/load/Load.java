package io.saltload.write.load;

import io.saltload.SaltloadException;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Cluster;
import io.saltload.job.Failures;
import io.saltload.job.Progress;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Spread;
import io.saltload.write.Advice;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.WriteDriver;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.KnownFiles;
import io.saltload.write.load.plan.LoadName;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.LoadPlan;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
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
  private final @Nullable Feed feed;
  private Status status = Status.SKIPPED;

  /** What ended it before it had a record, unless that was a fault of the cluster. */
  private @Nullable SaltloadException refusal;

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
    feed = options.onlyNew ? new Feed(cluster, ledgers, options, steps, this::deliverBatch) : null;
  }

  public static LoadResult run(Cluster cluster, LoadOptions options, Progress progress) {
    Load load = new Load(cluster, new Ledgers(cluster), options, progress, Reservation.NONE);
    load.finishEarlierRuns();
    load.deliver(
        () -> KnownFiles.oldEnough(Delivery.list(cluster, options, options.inputs), options),
        WriteState.DONE);
    load.recordRefusal();
    Advice.onCounts(load.figures.counts).ifPresent(load.steps::warn);
    if (load.status == Status.ALREADY_LOADED && !load.figures.laterWrites.isEmpty()) {
      load.steps.warn(Advice.overtaken(load.figures.laterWrites));
    }
    return load.result(Set.of());
  }

  /** Finishes or ends the loads that a feed's earlier runs have left. */
  public void finishEarlierRuns() {
    if (feed != null) {
      attempt(
          () -> {
            feed.finishEarlierRuns();
            return status;
          });
    }
  }

  /** Goes as far as {@code goal}. After verified, {@link #finish} does the rest. */
  public void deliver(Steps.Step<Delivery> listing, WriteState goal) {
    if (steps.failure() == null) {
      attempt(() -> feed != null ? feed.load(listing) : deliver(plan(listing), goal));
    }
  }

  private void attempt(Steps.Step<Status> work) {
    status =
        steps.attempt(
            () -> {
              try {
                return work.run();
              } catch (SaltloadException e) {
                refusal =
                    figures.loadId == null && (feed == null || feed.figures.filesHeld.isEmpty())
                        ? e
                        : null;
                throw e;
              } finally {
                figures = feed == null ? figures : feed.figures;
              }
            });
  }

  private LoadPlan plan(Steps.Step<Delivery> listing) throws IOException {
    return steps.call("plan", () -> new LoadPlan(cluster, ledgers, options, listing.run(), steps));
  }

  private Status deliverBatch(Delivery batch, LoadFigures own) throws IOException {
    figures = own;
    return deliver(plan(() -> batch), WriteState.DONE);
  }

  /** Has status show a refusal that no record has. */
  public void recordRefusal() {
    if (refusal != null) {
      RefusedLoad.record(
          cluster,
          ledgers,
          options,
          List.of(),
          List.of(String.valueOf(Failures.explain(refusal).getMessage())));
    }
  }

  private Status deliver(LoadPlan plan, WriteState goal) throws IOException {
    figures.note(plan);
    TableWork found = plan.target.work(ledgers, plan.folders, steps);
    Optional<WriteRecord> finished = plan.finished;
    if (finished.isPresent()
        && (options.readsFiles() || new LiveSource(plan, found).isAsLoadedBy(finished.get()))) {
      return confirm(found, finished.get());
    }
    if (plan.input.isEmpty()) {
      if (options.frame != null && !options.dryRun && !options.force) {
        new LiveSource(plan, found).takeBackAll();
      }
      return Status.EMPTY;
    }
    if (options.sourceTable != null) {
      TableCopy.requireFaithful(cluster, options.sourceTable, plan.target.layout.keys(), options);
    }
    if (options.dryRun) {
      DryRun.run(plan, found, figures);
      return Status.DRY_RUN;
    }
    Path loose =
        options.hfilesTo == null ? null : LooseFiles.folder(cluster.conf(), options.hfilesTo);
    SplitPlan splits = plan.input.get().regions.plan();
    TargetTable target = steps.call("presplit", () -> plan.target.establish(splits));
    if (loose != null) {
      LooseFiles.build(plan, target.work(ledgers, plan.folders, steps), loose, figures);
      return Status.BUILT;
    }
    if (finished.isPresent()) {
      new LiveSource(plan, found).announceAfter(finished.get());
    }
    write(plan, target, finished.isPresent(), goal);
    return figures.counts.loaded == 0 && !figures.withdraws ? Status.EMPTY : Status.LOADED;
  }

  private Status confirm(TableWork table, WriteRecord finished) throws IOException {
    WriteDriver driver = new WriteDriver(table, () -> finished, options.safeguards);
    drive(driver, table, WriteState.DONE, Optional::empty);
    if (figures.counts.loaded + figures.counts.known > 0 || figures.withdraws || options.replace) {
      return Status.ALREADY_LOADED;
    }
    options.requireRows(figures.counts);
    return Status.EMPTY;
  }

  /** {@code anew} makes it a new write, whatever earlier runs of the command have done. */
  private void write(LoadPlan plan, TargetTable target, boolean anew, WriteState goal)
      throws IOException {
    TableWork table = target.work(ledgers, plan.folders, steps);
    if (!options.readsFiles()) {
      new LiveSource(plan, table).finishTakingBack();
    }
    LoadWrite write =
        new LoadWrite(plan, target, table, figures, () -> place(plan, target, table.ledger, anew));
    WriteDriver driver = new WriteDriver(table, write, options.safeguards);
    try {
      drive(driver, table, goal, write::build);
    } catch (LoadWrite.NothingToReplaceException e) {
      table.cancel(driver.record());
      return;
    } catch (LoadWrite.OutdatedException e) {
      new LiveSource(plan, table).takeBack(driver.record());
      write(plan, target, true, goal);
      return;
    }
    WriteRecord record = driver.record();
    if (options.frame != null && write.build().isEmpty()) {
      // Another driver has finished it since it was planned, and may have had other rows.
      new LiveSource(plan, table).isAsLoadedBy(record);
    }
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

  public void fail(SaltloadException cause) {
    refusal = cause;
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

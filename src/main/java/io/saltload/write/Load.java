package io.saltload.write;

import static java.util.stream.Collectors.toList;

import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.LoadRecord;
import io.saltload.proof.Spread;
import io.saltload.write.options.LoadOptions;
import io.saltload.write.plan.Delivery;
import io.saltload.write.plan.KnownFiles;
import io.saltload.write.plan.LoadPlan;
import io.saltload.write.plan.TargetTable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of a load: plans it, hands it to the driver, and gathers its result, on failure too. A
 * backfill may pause it before it settles, which is the only part that deletes.
 */
public final class Load {
  /** The other loads of the same command. */
  public interface Siblings {
    /** Gives them their places in the order of writes, as soon as the table is there. */
    void record(TargetTable table) throws IOException;
  }

  private final HBaseCluster cluster;
  private final Ledgers ledgers;
  private final LoadOptions options;
  private final Steps steps;
  private final Siblings siblings;

  private Ending ending = Ending.as(Status.SKIPPED);
  private LoadFigures figures = new LoadFigures();
  private int files;
  private int listedFiles;
  private List<String> timeFormats = List.of();
  private List<String> laterWrites = List.of();
  private boolean verified;
  private @Nullable LoadDriver unsettled;

  public Load(
      HBaseCluster cluster,
      Ledgers ledgers,
      LoadOptions options,
      Progress progress,
      Siblings siblings) {
    this.siblings = siblings;
    this.cluster = cluster;
    this.ledgers = ledgers;
    this.options = options;
    steps = new Steps(progress);
  }

  /** Runs a load. A failure is in the result, beside the counts so far. */
  public static LoadResult run(HBaseCluster cluster, LoadOptions options, Progress progress) {
    Load load = new Load(cluster, new Ledgers(cluster.connection), options, progress, target -> {});
    if (options.picksFiles()) {
      load.attempt(load::deliverDueFiles);
    } else {
      load.deliver(() -> Delivery.list(cluster, options, options.inputs));
      load.settle();
    }
    Advice.onCounts(load.figures.counts).forEach(load.steps::warn);
    return load.result(Set.of(), true);
  }

  /** Runs a load for each batch of the files that are due, and sums them up. */
  private void deliverDueFiles() throws IOException {
    for (Delivery batch : steps.call("list", this::dueBatches)) {
      LoadFigures earlier = figures;
      figures = new LoadFigures();
      deliver(() -> batch);
      settle();
      if (earlier.loadId != null) {
        steps.warn(
            "First finished the earlier load " + earlier.loadId + ", whose counts are included");
        figures.include(earlier);
        ending =
            ending.status == Status.EMPTY && earlier.counts.loaded > 0
                ? Ending.as(Status.LOADED)
                : ending;
      }
      if (ending.failure != null) {
        return;
      }
    }
  }

  private List<Delivery> dueBatches() throws IOException {
    TargetTable target = TargetTable.inspect(cluster, options.table, options.families());
    return new KnownFiles(Delivery.list(cluster.conf, options.inputs), options, target, ledgers)
        .batches(steps);
  }

  /** Goes as far as the proof. */
  public void deliver(Steps.Step<Delivery> listing) {
    attempt(
        () -> {
          LoadPlan plan = plan(listing);
          files += plan.delivery.taken().size();
          listedFiles = plan.delivery.listedFiles();
          timeFormats = plan.reading.map(reading -> reading.rules.timeFormats).orElse(List.of());
          ending =
              Ending.as(
                  plan.finished.isPresent()
                      ? confirm(plan)
                      : plan.reading.isEmpty()
                          ? Status.EMPTY
                          : options.dryRun ? tryDry(plan) : write(plan));
        });
  }

  private LoadPlan plan(Steps.Step<Delivery> listing) throws IOException {
    Steps.Step<LoadPlan> planning =
        () -> new LoadPlan(cluster, ledgers, options, listing.run(), steps);
    LoadPlan plan = steps.call("plan", planning);
    if (options.sourceTable == null
        || plan.finished.isEmpty()
        || !TableCopy.isOutdated(plan, plan.finished.get(), steps)) {
      return plan;
    }
    LoadRecord earlier = plan.finished.get().record;
    TableCopy.startAgain(
        options, earlier, plan.target.ledgerIn(ledgers).history().laterWrites(earlier), steps);
    return steps.call("plan", planning);
  }

  /** Deletes what a verified load displaces, and marks it done. */
  public void settle() {
    LoadDriver driver = unsettled;
    unsettled = null;
    if (driver != null) {
      attempt(
          () -> {
            driver.finish();
            figures.settle(driver.write().record());
          });
    }
  }

  private Status write(LoadPlan plan) throws IOException {
    LoadDriver driver;
    LoadDriver.Reach reach;
    do {
      driver = LoadDriver.begin(cluster, ledgers, plan, steps, siblings);
      try {
        reach = driver.deliver(plan);
      } finally {
        figures = driver.write().figures();
      }
      if (reach == LoadDriver.Reach.OUTDATED) {
        TableCopy.abandon(cluster, options, driver.write(), steps);
      }
    } while (reach == LoadDriver.Reach.DISPLACED || reach == LoadDriver.Reach.OUTDATED);
    verified = reach == LoadDriver.Reach.VERIFIED;
    if (verified) {
      laterWrites = driver.write().laterWrites();
      if (options.sourceTable != null) {
        TableCopy.warnOfWritesSince(cluster, options.sourceTable, driver.write().record(), steps);
      }
      driver.write().shed();
      unsettled = driver;
    }
    return figures.counts.loaded == 0 ? Status.EMPTY : Status.LOADED;
  }

  private Status confirm(LoadPlan plan) throws IOException {
    LedgerEntry finished = plan.finished.orElseThrow();
    Ledger ledger = plan.target.ledgerIn(ledgers);
    figures = LoadFigures.of(finished, null, null);
    laterWrites = ledger.history().laterWrites(finished.record);
    steps.run(
        "verify",
        () ->
            Probe.requirePresent(
                cluster.connection,
                options.table.name,
                plan.target.layout.keys().format(),
                finished,
                ledger));
    if (finished.record.fromFirstRelease) {
      steps.run(
          "verify",
          () ->
              Probe.requireNothingCameBack(cluster, plan, finished.record, ledger, steps.progress));
    }
    plan.work.tidy(cluster.conf, ledger, finished);
    boolean didNothing = figures.counts.loaded == 0 && !options.replace;
    if (didNothing) {
      options.requireRows(figures.counts);
    }
    verified = true;
    return didNothing ? Status.EMPTY : Status.ALREADY_LOADED;
  }

  private Status tryDry(LoadPlan plan) throws IOException {
    DryRun.run(cluster, ledgers, plan, steps, tried -> figures = tried);
    return Status.DRY_RUN;
  }

  private void attempt(Steps.Action action) {
    try {
      action.run();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      fail(e);
    }
  }

  public void fail(Throwable cause) {
    ending = Ending.by(cause);
    verified = false;
    unsettled = null;
  }

  /** Lets go of the rows by region and time, of which a long backfill keeps only the sum. */
  public void shed() {
    figures.spread = Spread.NONE;
  }

  /** The windows of one backfill are no later writes to each other. */
  public LoadResult result(Set<String> siblings, boolean warnOfLaterWrites) {
    List<String> others =
        laterWrites.stream().filter(id -> !siblings.contains(id)).collect(toList());
    if (warnOfLaterWrites && ending.status == Status.ALREADY_LOADED && !others.isEmpty()) {
      steps.warn(Advice.overtaken(others));
    }
    return new LoadResult(
        options.table.name,
        ending,
        steps,
        figures,
        timeFormats,
        others,
        verified,
        files,
        listedFiles - files);
  }
}

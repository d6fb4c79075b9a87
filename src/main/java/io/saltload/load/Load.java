package io.saltload.load;

import static java.util.stream.Collectors.toList;

import io.saltload.job.Progress;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.Ledgers;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of a load: plan, presplit, record the plan, deliver, settle. A backfill may pause it
 * before the last, which is the only step that deletes.
 */
public final class Load {
  /** Further ahead of HBase's clock than this, a timestamp hides other writers' cells for long. */
  private static final long CLOCK_TOLERANCE_MILLIS = 60_000;

  private final Cluster cluster;
  private final Ledgers ledgers;
  private final LoadOptions options;
  private final Steps steps;

  private Ending ending = Ending.as(Status.SKIPPED);
  private LoadFigures figures = LoadFigures.NONE;
  private List<String> timeFormats = List.of();
  private List<String> laterWrites = List.of();
  private boolean verified;
  private @Nullable Settlement settlement;

  Load(Cluster cluster, Ledgers ledgers, LoadOptions options, Progress progress) {
    this.cluster = cluster;
    this.ledgers = ledgers;
    this.options = options;
    steps = new Steps(progress);
  }

  /** Runs a load. A failure is in the result, beside the counts so far. */
  public static LoadResult run(Cluster cluster, LoadOptions options, Progress progress) {
    Load load = new Load(cluster, new Ledgers(cluster.connection), options, progress);
    load.deliver(() -> Delivery.list(cluster.conf, options.inputs));
    load.settle();
    Advice.onCounts(load.figures.counts).forEach(load.steps::warn);
    return load.result(Set.of(), true);
  }

  /** Goes as far as the proof. */
  void deliver(Steps.Step<Delivery> listing) {
    attempt(
        () -> {
          LoadPlan plan =
              steps.call(
                  "plan", () -> new LoadPlan(cluster, ledgers, options, listing.run(), steps));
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

  /** Deletes what a verified load displaces, and marks it done. */
  void settle() {
    Settlement due = settlement;
    if (due != null) {
      settlement = null;
      attempt(() -> figures = figures.settledAs(due.run(steps).record));
    }
  }

  private Status write(LoadPlan plan) throws IOException {
    Target target =
        steps.call(
            "presplit", () -> plan.target.establish(plan.reading.orElseThrow().regions.plan()));
    Ledger ledger = target.ledgerIn(ledgers);
    LedgerEntry entry =
        steps.call(
            "plan", () -> new LoadName(target.layout, plan.delivery, options).record(ledger));
    if (entry.record.timestamp > ledger.now() + CLOCK_TOLERANCE_MILLIS) {
      steps.warn(
          "An earlier load took its timestamp from a clock that was ahead, so this one has "
              + Instant.ofEpochMilli(entry.record.timestamp)
              + " to come after it. Until then, its cells hide those that others put");
    }
    LoadDriver driver = new LoadDriver(cluster, plan, target, ledger, entry, steps);
    Optional<LedgerEntry> proved;
    try {
      proved = driver.run();
    } finally {
      figures = driver.figures();
    }
    if (proved.isPresent()) {
      verified = true;
      laterWrites = ledger.history().laterWrites(proved.get().record);
      settlement = new Settlement(cluster, target, ledger, plan.work, proved.get());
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
        () -> Probe.requirePresent(cluster.connection, options.table.name, finished, ledger));
    plan.work.tidy(cluster.conf, finished);
    boolean didNothing = figures.counts.loaded == 0 && !options.replace;
    if (didNothing) {
      options.requireRows(figures.counts);
    }
    verified = true;
    return didNothing ? Status.EMPTY : Status.ALREADY_LOADED;
  }

  private Status tryDry(LoadPlan plan) throws IOException {
    DryRun tried = DryRun.of(cluster, plan, steps);
    figures = tried.figures;
    tried.build.requireAcceptable();
    options.requireRows(figures.counts);
    return Status.DRY_RUN;
  }

  private void attempt(Steps.Action action) {
    try {
      action.run();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      fail(e);
    }
  }

  void fail(Throwable cause) {
    ending = Ending.by(cause);
    verified = false;
    settlement = null;
  }

  /** Lets go of the rows by region and time, of which a long backfill keeps only the sum. */
  void shed() {
    figures = figures.withoutSpread();
  }

  /** The windows of one backfill are no later writes to each other. */
  LoadResult result(Set<String> siblings, boolean warnOfLaterWrites) {
    List<String> others =
        laterWrites.stream().filter(id -> !siblings.contains(id)).collect(toList());
    if (warnOfLaterWrites && ending.status == Status.ALREADY_LOADED && !others.isEmpty()) {
      steps.warn(Advice.overtaken(others));
    }
    return new LoadResult(
        options.table.name, ending, steps, figures, timeFormats, others, verified);
  }
}

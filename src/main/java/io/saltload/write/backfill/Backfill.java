package io.saltload.write.backfill;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Cluster;
import io.saltload.job.LocalRunner;
import io.saltload.job.Progress;
import io.saltload.ledger.Counts;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Spread;
import io.saltload.write.Advice;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.load.Load;
import io.saltload.write.load.LoadResult;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One load for each window of a range, several at a time. A failed window does not stop the others.
 */
public final class Backfill {
  private static final int MOST_NAMED = 20;

  private final ExecutorService threads;
  private final Steps steps;
  private final List<Load> loads = new ArrayList<>();
  private final Set<String> loadIds = new HashSet<>();
  private List<String> timeFormats = List.of();
  private Spread spread = Spread.NONE;

  private Backfill(ExecutorService threads, Progress progress) {
    this.threads = threads;
    steps = new Steps(progress);
  }

  /**
   * Runs the loads. {@code options} gives a fresh copy of the user's options, whose window is the
   * range.
   */
  public static BackfillResult run(
      Cluster cluster,
      Supplier<LoadOptions> options,
      List<TimeWindow> spans,
      int parallel,
      Progress progress)
      throws IOException {
    cluster.conf().setInt(LocalRunner.LOADS_AT_ONCE, Math.min(parallel, spans.size()));
    ExecutorService threads =
        Executors.newFixedThreadPool(parallel, Futures.daemons("saltload-window"));
    try {
      return new Backfill(threads, progress).run(cluster, options, spans);
    } finally {
      threads.shutdownNow();
    }
  }

  private BackfillResult run(Cluster cluster, Supplier<LoadOptions> options, List<TimeWindow> spans)
      throws IOException {
    Ledgers ledgers = new Ledgers(cluster);
    BackfillPlan plan =
        steps.call(
            "plan", () -> new BackfillPlan(cluster, ledgers, options, spans, threads, steps));
    if (plan.isInOrder) {
      cluster.conf().setInt(LocalRunner.LOADS_AT_ONCE, 1);
    }
    WindowRecords records = new WindowRecords(cluster.conf(), ledgers, plan.windows);
    plan.windows.forEach(
        window ->
            loads.add(
                new Load(
                    cluster,
                    ledgers,
                    window.options,
                    steps.progress.ofWindow(),
                    table ->
                        plan.isInOrder
                            ? records.inOrder(window, table)
                            : records.of(window, table))));
    loads.forEach(Load::finishEarlierRuns);
    if (plan.isInOrder) {
      steps.run("backfill", () -> oneByOne(plan));
    } else {
      inParallel(
          "backfill",
          i -> deliver(plan, plan.windows.get(i), loads.get(i)),
          i -> note(spans.get(i), loads.get(i)));
    }
    if (plan.clearsTogether && !plan.refused && !options.get().dryRun) {
      if (loads.stream().allMatch(load -> load.result(Set.of()).failure == null)) {
        inParallel("clear", i -> loads.get(i).finish(), i -> {});
      } else {
        steps.warn(
            "No row was deleted, as a failed window's files may hold records for any other. The"
                + " same command finishes the replace");
      }
    }
    List<BackfillResult.Window> windows = new ArrayList<>();
    for (int i = 0; i < spans.size(); i++) {
      LoadResult result = loads.get(i).result(loadIds);
      if (!records.release(plan.windows.get(i), result)) {
        loads.get(i).recordRefusal();
      }
      windows.add(new BackfillResult.Window(spans.get(i), result));
    }
    Counts counts = BackfillResult.sum(windows);
    Status status = statusOf(windows);
    if (!plan.clearsTogether) {
      Advice.onCounts(counts).ifPresent(steps::warn);
    } else if (counts.outsideWindow > 0 && steps.failure() == null) {
      status = loadBesideTheRange(cluster, ledgers, plan, counts, status);
    }
    List<String> overtaking =
        BackfillResult.laterWrites(
            windows.stream().filter(window -> window.result.status == Status.ALREADY_LOADED));
    if (!overtaking.isEmpty()) {
      steps.warn(Advice.overtaken(overtaking));
    }
    return new BackfillResult(
        options.get().table.name, status, steps, spread, windows, counts, options.get());
  }

  /** Adds to the totals what it takes, and returns the backfill's status after that. */
  private Status loadBesideTheRange(
      Cluster cluster, Ledgers ledgers, BackfillPlan plan, Counts totals, Status ofWindows) {
    Status status = ofWindows;
    for (WindowPlan side : plan.besideTheRange()) {
      Load load =
          new Load(
              cluster, ledgers, side.options, steps.progress.ofWindow(), Load.Reservation.NONE);
      load.finishEarlierRuns();
      load.deliver(() -> side.delivery, WriteState.DONE);
      LoadResult result = load.result(Set.of());
      if (result.failure != null) {
        return steps.fail(result.failure);
      }
      Counts taken = result.figures.counts;
      totals.loaded += taken.loaded;
      totals.duplicates += taken.duplicates;
      totals.known += taken.known;
      totals.outsideWindow -= taken.loaded + taken.duplicates;
      if (result.status == Status.LOADED) {
        status = Status.LOADED;
        steps.warn(
            String.format(
                Locale.ROOT,
                "%,d record(s) lie outside the range, and were loaded by %s",
                taken.loaded,
                result.figures.loadId));
      }
    }
    return status;
  }

  private static void deliver(BackfillPlan plan, WindowPlan window, Load load) {
    if (window.refusal != null) {
      load.fail(window.refusal);
    } else if (!plan.refused) {
      load.deliver(
          () -> window.delivery, plan.clearsTogether ? WriteState.VERIFIED : WriteState.DONE);
    }
  }

  /** A failed window stops the rest, unless they are a feed's. */
  private void oneByOne(BackfillPlan plan) {
    for (int i = 0; i < loads.size(); i++) {
      WindowPlan window = plan.windows.get(i);
      deliver(plan, window, loads.get(i));
      note(window.span, loads.get(i));
      steps.progress.advanced((i + 1.0) / loads.size());
      if (!window.options.onlyNew && loads.get(i).result(Set.of()).failure != null) {
        return;
      }
    }
  }

  /** Does some work for every window, and hears of each in order. */
  private void inParallel(String step, IntConsumer work, IntConsumer done) throws IOException {
    steps.run(
        step,
        () -> {
          List<Future<?>> running = new ArrayList<>();
          IntStream.range(0, loads.size())
              .forEach(i -> running.add(threads.submit(() -> work.accept(i))));
          for (int i = 0; i < loads.size(); i++) {
            Futures.get(running.get(i));
            done.accept(i);
            steps.progress.advanced((i + 1.0) / loads.size());
          }
        });
  }

  private void note(TimeWindow span, Load load) {
    LoadResult result = load.result(Set.of());
    Spread own = load.takeSpread();
    boolean isNew = result.figures.loadId == null || loadIds.add(result.figures.loadId);
    if (isNew && result.failure == null) {
      spread = spread.plus(own);
    }
    if (!result.figures.timeFormats.isEmpty() && !result.figures.timeFormats.equals(timeFormats)) {
      timeFormats = result.figures.timeFormats;
      steps.progress.note("Times read as " + String.join(" or ", timeFormats));
    }
    steps.progress.note(
        Instant.ofEpochMilli(span.from())
            + " "
            + result.status.word
            + (result.failure != null
                ? ": " + result.failure.getMessage()
                : String.format(Locale.ROOT, ", %,d rows", result.figures.counts.loaded)));
    result.warnings.forEach(steps::warn);
  }

  private Status statusOf(List<BackfillResult.Window> windows) {
    List<BackfillResult.Window> failed =
        windows.stream().filter(window -> window.result.failure != null).collect(toList());
    if (failed.isEmpty()) {
      return Stream.of(Status.LOADED, Status.DRY_RUN, Status.ALREADY_LOADED)
          .filter(done -> windows.stream().anyMatch(window -> window.result.status == done))
          .findFirst()
          .orElse(Status.EMPTY);
    }
    SaltloadException earliest = requireNonNull(failed.get(0).result.failure);
    SaltloadException summary =
        new SaltloadException(
            earliest.kind(),
            "%d of %d windows failed: %s%s.%s The earliest: %s",
            failed.size(),
            windows.size(),
            failed.stream()
                .limit(MOST_NAMED)
                .map(window -> Instant.ofEpochMilli(window.span.from()).toString())
                .collect(joining(", ")),
            failed.size() > MOST_NAMED ? ", ..." : "",
            earliest.kind() == SaltloadException.Kind.BUG
                ? ""
                : " The same command does only what is left.",
            earliest.getMessage());
    summary.initCause(earliest.getCause());
    return steps.fail(summary);
  }
}

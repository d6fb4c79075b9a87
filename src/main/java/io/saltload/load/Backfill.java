package io.saltload.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.Counts;
import io.saltload.build.Timeline;
import io.saltload.internal.Futures;
import io.saltload.job.Progress;
import io.saltload.job.Slots;
import io.saltload.key.TimeWindow;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/**
 * One load for each window of a range, several at a time. A failed window does not stop the others.
 */
public final class Backfill extends Outcome {
  private static final DateTimeFormatter ID_SUFFIX =
      DateTimeFormatter.ofPattern("-yyyyMMdd'T'HHmm", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** One window and what became of it. */
  public static final class Window {
    public final TimeWindow span;
    public final LoadResult result;

    Window(TimeWindow span, LoadResult result) {
      this.span = span;
      this.result = result;
    }
  }

  public final List<Window> windows = new ArrayList<>();
  public final Counts counts = new Counts();
  private List<String> timeFormats = List.of();

  private Backfill(TableName table) {
    super(table);
  }

  /**
   * Runs the loads. {@code options} gives a fresh copy of the user's options, whose window is the
   * range.
   */
  public static Backfill run(
      Cluster cluster,
      Supplier<LoadOptions> options,
      List<TimeWindow> spans,
      int parallel,
      Progress progress)
      throws IOException {
    LoadOptions whole = options.get();
    Backfill backfill = new Backfill(whole.table.name);
    // Refuses once what would fail every window.
    Target.inspect(cluster, whole.table, whole.families());
    Windows.inputsFor(spans.get(0), whole.inputs, ZoneId.of(whole.input.zone));
    cluster.conf.setInt(Slots.LOADS_AT_ONCE, Math.min(parallel, spans.size()));
    ExecutorService threads =
        Executors.newFixedThreadPool(parallel, Futures.daemons("saltload-window"));
    Steps steps = new Steps(progress, backfill);
    try {
      List<Future<LoadResult>> loads =
          spans.stream()
              .map(
                  span ->
                      threads.submit(
                          () -> Load.run(cluster, narrow(options.get(), span), Progress.SILENT)))
              .collect(toList());
      steps.run(
          "backfill",
          () -> {
            for (int i = 0; i < spans.size(); i++) {
              backfill.add(new Window(spans.get(i), Futures.get(loads.get(i))), steps);
              progress.advanced((i + 1.0) / spans.size());
            }
          });
    } finally {
      threads.shutdownNow();
    }
    Load.warningsOf(backfill.counts).forEach(steps::warn);
    backfill.conclude();
    return backfill;
  }

  private static LoadOptions narrow(LoadOptions options, TimeWindow span) {
    // Where the window picks the files, a late record filed under the next day must still load.
    if (options.replace || !Windows.hasPattern(options.inputs)) {
      options.rows.window = span;
    }
    options.inputs = Windows.inputsFor(span, options.inputs, ZoneId.of(options.input.zone));
    if (options.loadId != null) {
      options.loadId += ID_SUFFIX.format(Instant.ofEpochMilli(span.from()));
    }
    return options;
  }

  private void add(Window window, Steps steps) {
    LoadResult result = window.result;
    String from = Instant.ofEpochMilli(window.span.from()).toString();
    if (result.failure == null) {
      counts.add(result.counts);
      timeline.add(result.timeline);
      regions = RegionRows.sum(regions, result.regions);
    }
    if (!result.timeFormats.isEmpty() && !result.timeFormats.equals(timeFormats)) {
      timeFormats = result.timeFormats;
      steps.progress.note("Times read as " + String.join(" or ", timeFormats));
    }
    steps.progress.note(
        from
            + " "
            + result.status
            + (result.failure != null
                ? ": " + result.failure.getMessage()
                : String.format(Locale.ROOT, ", %,d rows", result.counts.loaded)));
    // Counts differ by window, so their warnings are given once, for the sum.
    result.warnings.stream()
        .filter(warning -> !Load.warningsOf(result.counts).contains(warning))
        .forEach(steps::warn);
    // A long backfill keeps only each window's counts.
    result.regions = List.of();
    result.timeline = new Timeline();
    windows.add(window);
  }

  private void conclude() {
    List<Window> failed =
        windows.stream().filter(window -> window.result.failure != null).collect(toList());
    if (failed.isEmpty()) {
      status =
          Stream.of("loaded", "dry-run", "already-loaded")
              .filter(
                  done -> windows.stream().anyMatch(window -> window.result.status.equals(done)))
              .findFirst()
              .orElse("empty");
      return;
    }
    SaltloadException earliest = requireNonNull(failed.get(0).result.failure);
    String starts =
        failed.stream()
            .limit(20)
            .map(window -> Instant.ofEpochMilli(window.span.from()).toString())
            .collect(joining(", "));
    fail(
        new SaltloadException(
            earliest.kind(),
            "%d of %d windows failed: %s%s. The same command does only those. The earliest: %s",
            failed.size(),
            windows.size(),
            starts,
            failed.size() > 20 ? ", ..." : "",
            earliest.getMessage()));
  }
}

package io.saltload.write.backfill;

import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.WindowCensus;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.Futures;
import io.saltload.job.Cluster;
import io.saltload.job.Failures;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.Preflight;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Finds the records that a replace's files hold for other windows than their own, and gives those
 * windows the files too. Each window then makes its own times equal to all that was delivered for
 * them.
 */
final class LateRecords {
  private final Cluster cluster;
  private final Configuration conf;
  private final TargetTable target;
  private final WorkDir work;
  private final List<WindowPlan> windows;

  /** By window: the files outside the range that have given it records. */
  private final List<List<SourceFile>> others;

  /** Makes a window's options afresh. */
  private final IntFunction<LoadOptions> optionsOf;

  LateRecords(
      Cluster cluster,
      TargetTable target,
      WorkDir work,
      List<WindowPlan> windows,
      List<List<SourceFile>> others,
      IntFunction<LoadOptions> optionsOf) {
    this.others = others;
    this.optionsOf = optionsOf;
    this.cluster = cluster;
    conf = cluster.conf();
    this.target = target;
    this.work = work;
    this.windows = windows;
  }

  List<WindowPlan> handOver(ExecutorService threads) throws IOException {
    new Preflight(conf, windows.get(0).options, target).check(work);
    return work.withScratch(scratch -> handOver(threads, scratch));
  }

  private List<WindowPlan> handOver(ExecutorService threads, Path scratch) throws IOException {
    WindowCensus census =
        new WindowCensus(windows.stream().map(window -> window.span).collect(toList()));
    Map<Delivery, Future<Map<SourceFile, SortedSet<Integer>>>> counts = new LinkedHashMap<>();
    for (WindowPlan window : windows) {
      Path folder = new Path(scratch, Integer.toString(counts.size()));
      counts.computeIfAbsent(
          window.delivery, unused -> threads.submit(() -> count(census, window, folder)));
    }
    Map<Integer, Map<String, SourceFile>> filesFor = new HashMap<>();
    Map<Delivery, SaltloadException> unreadable = new HashMap<>();
    Set<Delivery> withRecords = new HashSet<>();
    counts.forEach(
        (delivery, count) -> {
          try {
            Futures.get(count)
                .forEach(
                    (file, indexes) -> {
                      withRecords.add(delivery);
                      indexes.forEach(
                          i ->
                              filesFor
                                  .computeIfAbsent(i, unused -> new HashMap<>())
                                  .put(file.uri, file));
                    });
          } catch (Throwable e) {
            unreadable.put(delivery, Failures.explain(e));
          }
        });
    Set<String> atHome = new HashSet<>();
    for (int i = 0; i < windows.size(); i++) {
      windows.get(i).delivery.files().stream()
          .map(file -> file.uri)
          .filter(filesFor.getOrDefault(i, Map.of())::containsKey)
          .forEach(atHome::add);
    }
    List<WindowPlan> handed = new ArrayList<>();
    for (WindowPlan window : windows) {
      Map<String, SourceFile> late = new HashMap<>(filesFor.getOrDefault(handed.size(), Map.of()));
      window.delivery.files().forEach(own -> late.remove(own.uri));
      SaltloadException refusal = unreadable.get(window.delivery);
      List<SourceFile> ofPattern = others.get(handed.size());
      WindowPlan withLate =
          new WindowPlan(
              window.span,
              window.options,
              window.delivery.withLateFiles(List.copyOf(late.values()), ofPattern),
              refusal);
      boolean hasRecords = withRecords.contains(window.delivery);
      if (refusal == null
          && hasRecords
          && window.delivery.files().stream().noneMatch(file -> atHome.contains(file.uri))) {
        handed.add(misfiled(withLate, optionsOf.apply(handed.size())));
      } else if (refusal == null && !hasRecords && !(late.isEmpty() && ofPattern.isEmpty())) {
        handed.add(
            withoutOwnRecords(
                withLate, optionsOf.apply(handed.size()), window.delivery.files().isEmpty()));
      } else {
        handed.add(withLate);
      }
    }
    return handed;
  }

  /**
   * Late records alone are no evidence of what else the window should hold, so they delete nothing.
   */
  private static WindowPlan withoutOwnRecords(
      WindowPlan window, LoadOptions own, boolean hasNoFile) {
    own.replace = window.options.allowEmpty && !hasNoFile;
    return new WindowPlan(
        window.span,
        own,
        own.replace ? window.delivery : window.delivery.withoutOtherFiles(),
        window.options.mayFindNothing()
            ? null
            : window.options.nothingThere(
                "No record of the range in " + String.join(", ", window.delivery.inputs)));
  }

  /**
   * Files that hold only other windows' records are more likely the wrong ones than evidence of an
   * empty window.
   */
  private static WindowPlan misfiled(WindowPlan window, LoadOptions own) {
    own.replace = false;
    return new WindowPlan(
        window.span,
        own,
        window.delivery.withoutOtherFiles(),
        own.allowMissing
            ? null
            : new SaltloadException(
                SaltloadException.Kind.NOTHING_THERE,
                "%s holds only records of other windows; no row in this one was changed. Check the"
                    + " delivery, or pass --allow-missing to leave the window's older rows as they"
                    + " are",
                String.join(", ", window.delivery.inputs)));
  }

  private Map<SourceFile, SortedSet<Integer>> count(
      WindowCensus census, WindowPlan window, Path folder) throws IOException {
    window.delivery.requireClosed(conf);
    InputSample sample = LoadInput.sample(conf, window.options, window.delivery, target.layout);
    if (!sample.hasRecords()) {
      return Map.of();
    }
    return census.run(
        cluster,
        sample.heads,
        new RowRules(
            conf,
            window.options.input,
            window.options.rows,
            target.layout,
            target.storedFamilies(),
            List.of(),
            sample),
        folder);
  }
}

package io.saltload.write.backfill;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Cluster;
import io.saltload.ledger.Ledgers;
import io.saltload.write.Steps;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.LoadName;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Gives every record in a backfill's range to exactly one window. Where a pattern picks the files,
 * it also finds a taker for their records outside the range.
 */
final class BackfillPlan {
  private static final DateTimeFormatter ID_SUFFIX =
      DateTimeFormatter.ofPattern("-yyyyMMdd'T'HHmm", Locale.ROOT).withZone(ZoneOffset.UTC);

  final List<WindowPlan> windows;

  /** Whether the windows make one replace, which clears nothing until all are verified. */
  final boolean clearsTogether;

  /** Whether windows may share keys, and so must load one by one for the latest to win. */
  final boolean isInOrder;

  /** Whether that replace lacks part of its delivery, so that no window may change a row. */
  final boolean refused;

  private final Supplier<LoadOptions> given;
  private final LoadOptions whole;
  private final List<TimeWindow> spans;
  private final PatternFiles files;
  private final boolean hasPattern;

  /** {@code given} makes a fresh copy of the user's options, whose window is the range. */
  BackfillPlan(
      Cluster cluster,
      Ledgers ledgers,
      Supplier<LoadOptions> given,
      List<TimeWindow> spans,
      ExecutorService threads,
      Steps steps)
      throws IOException {
    this.given = given;
    this.spans = spans;
    whole = given.get();
    hasPattern = Windows.hasPattern(whole.inputs);
    // Refuses once what would fail every window.
    TargetTable target = TargetTable.inspect(cluster, whole.table, whole.families());
    whole.clears(target.layout);
    // A feed's folder may correct or repeat the records of any earlier one.
    isInOrder =
        (whole.onlyNew && hasPattern)
            || target.layout.keys().template().filter(keys -> !keys.tellsTimesApart()).isPresent();
    WorkDir work = new WorkDir(cluster.conf(), whole.workDir, whole.table.name);
    files = new PatternFiles(cluster, whole, spans);
    clearsTogether = whole.replace && hasPattern;
    List<WindowPlan> planned = new ArrayList<>();
    for (int i = 0; i < spans.size(); i++) {
      planned.add(whole.replace ? replacing(i) : loading(i, target, ledgers));
    }
    refused = clearsTogether && planned.stream().anyMatch(window -> window.refusal != null);
    List<List<SourceFile>> others =
        clearsTogether && !refused
            ? OtherFiles.of(spans, target.work(ledgers, work, steps), whole, files)
            : List.of();
    windows =
        others.size() > 1 || others.stream().anyMatch(some -> !some.isEmpty())
            ? new LateRecords(cluster, target, work, planned, others, this::replacingOptions)
                .handOver(threads)
            : planned;
  }

  private LoadOptions optionsOf(int window) {
    LoadOptions options = given.get();
    options.rows.range = whole.rows.window;
    options.inputsAtAnyTime = Windows.inputsAtAnyTime(whole.inputs);
    options.rows.firstReaderOf =
        hasPattern
            ? files.firstNamedBy(window).stream().map(file -> file.uri).collect(toSet())
            : window == 0 ? null : Set.of();
    if (options.loadId != null) {
      options.loadId += ID_SUFFIX.format(Instant.ofEpochMilli(spans.get(window).from()));
    }
    return options;
  }

  /** A replacing window takes its own times, and those only. */
  private LoadOptions replacingOptions(int window) {
    LoadOptions options = optionsOf(window);
    options.rows.window = spans.get(window);
    options.sharesFiles = hasPattern;
    return options;
  }

  private WindowPlan replacing(int window) {
    LoadOptions options = replacingOptions(window);
    SaltloadException refusal = null;
    try {
      files.deliveries.get(window).requireWhole(options);
    } catch (SaltloadException incomplete) {
      refusal = incomplete;
    }
    return new WindowPlan(spans.get(window), options, files.deliveries.get(window), refusal);
  }

  private WindowPlan loading(int window, TargetTable target, Ledgers ledgers) throws IOException {
    LoadOptions options = optionsOf(window);
    Delivery delivery = files.deliveries.get(window);
    if (!hasPattern) {
      options.rows.window = spans.get(window);
    } else if (options.onlyNew) {
      // A file may grow after its windows have run, so the first takes all that is new in it.
      options.rows.window = TimeWindow.ALL;
      delivery = delivery.only(files.firstNamedBy(window));
    } else {
      share(window, options, target, ledgers);
    }
    return new WindowPlan(spans.get(window), options, delivery, null);
  }

  /** Gives a window its part of each file, and with that the records that no other would take. */
  private void share(int window, LoadOptions options, TargetTable target, Ledgers ledgers)
      throws IOException {
    Delivery delivery = files.deliveries.get(window);
    SortedMap<String, TimeWindow> parts = new TreeMap<>();
    Map<String, TimeWindow> reach = new HashMap<>();
    for (SourceFile file : delivery.files()) {
      parts.put(file.uri, files.partOf(file, window, whole.rows.window));
      reach.put(file.uri, files.partOf(file, window, files.reachOf(file)));
    }
    reach.values().removeIf(TimeWindow.ALL::equals);
    options.sharesFiles = parts.values().stream().anyMatch(part -> !part.equals(whole.rows.window));
    // Release 0.1 gave each window all of a shared file. Such a load is finished, not repeated.
    if (options.sharesFiles
        && !options.force
        && target.exists
        && new LoadName(target.layout, delivery, options).isIn(target.ledgerIn(ledgers))) {
      return;
    }
    options.rows.reach = reach;
    if (new HashSet<>(parts.values()).size() == 1) {
      options.rows.window = requireNonNull(parts.get(parts.firstKey()));
    } else {
      options.rows.parts = parts;
    }
  }

  /**
   * Returns the loads of the records before and after a replace's range. They delete nothing, and
   * write only what earlier loads have not.
   */
  List<WindowPlan> besideTheRange() {
    TimeWindow range = whole.rows.window;
    List<WindowPlan> sides = new ArrayList<>();
    for (TimeWindow side :
        List.of(
            new TimeWindow(TimeWindow.ALL.from(), range.from()),
            new TimeWindow(range.to(), TimeWindow.ALL.to()))) {
      LoadOptions options = given.get();
      options.rows.window = side;
      options.replace = false;
      options.force = false;
      options.onlyNew = true;
      options.allowMissing = true;
      options.onChange = LoadOptions.OnChange.ADD;
      options.isCorrection = true;
      options.loadId = null;
      sides.add(
          new WindowPlan(
              side,
              options,
              files
                  .deliveries
                  .get(0)
                  .only(
                      IntStream.range(0, spans.size())
                          .boxed()
                          .flatMap(window -> files.firstNamedBy(window).stream())
                          .filter(file -> files.reachOf(file).overlaps(side))
                          .sorted(Comparator.comparing(file -> file.path().toString()))
                          .collect(toList())),
              null));
    }
    return sides;
  }
}

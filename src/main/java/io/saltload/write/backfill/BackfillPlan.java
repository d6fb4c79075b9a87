package io.saltload.write.backfill;

import static java.util.Objects.requireNonNull;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Cluster;
import io.saltload.ledger.Ledgers;
import io.saltload.write.Steps;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.KnownFiles;
import io.saltload.write.load.plan.LoadName;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** Gives every record in a backfill's range to exactly one window. */
final class BackfillPlan {
  private static final DateTimeFormatter ID_SUFFIX =
      DateTimeFormatter.ofPattern("-yyyyMMdd'T'HHmm", Locale.ROOT).withZone(ZoneOffset.UTC);

  final List<WindowPlan> windows;

  /** Whether the windows make one replace, which clears nothing until all are verified. */
  final boolean clearsTogether;

  /** Whether that replace lacks part of its delivery, so that no window may change a row. */
  final boolean refused;

  private final Supplier<LoadOptions> given;
  private final LoadOptions whole;
  private final List<TimeWindow> spans;
  private final List<Delivery> deliveries = new ArrayList<>();

  /** The windows that name each file, by its URI. */
  private final Map<String, NavigableSet<Integer>> sharers = new HashMap<>();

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
    // Refuses once what would fail every window.
    TargetTable target = TargetTable.inspect(cluster, whole.table, whole.families());
    WorkDir work = new WorkDir(cluster.conf(), whole.workDir, whole.table.name);
    list(
        cluster,
        whole.picksFiles()
            ? listed ->
                new KnownFiles(listed, whole, target.exists, target.work(ledgers, work, steps))
                    .due()
            : listed -> listed);
    clearsTogether = whole.replace && Windows.hasPattern(whole.inputs);
    List<WindowPlan> planned = new ArrayList<>();
    for (int i = 0; i < spans.size(); i++) {
      planned.add(whole.replace ? replacing(i) : loading(i, target, ledgers));
    }
    refused = clearsTogether && planned.stream().anyMatch(window -> window.refusal != null);
    windows =
        clearsTogether && !refused && spans.size() > 1
            ? new LateRecords(cluster, target, work, planned, this::replacingOptions)
                .handOver(threads)
            : planned;
  }

  private interface Picker {
    Delivery pick(Delivery listed) throws IOException;
  }

  private void list(Cluster cluster, Picker picker) throws IOException {
    Map<List<String>, Delivery> listed = new HashMap<>();
    for (TimeWindow span : spans) {
      List<String> inputs = Windows.inputsFor(span, whole.inputs, ZoneId.of(whole.input.zone));
      if (!listed.containsKey(inputs)) {
        listed.put(inputs, picker.pick(Delivery.list(cluster, whole, inputs)));
      }
      Delivery delivery = requireNonNull(listed.get(inputs));
      if (Windows.hasPattern(whole.inputs)) {
        delivery
            .files()
            .forEach(
                file ->
                    sharers
                        .computeIfAbsent(file.uri, unused -> new TreeSet<>())
                        .add(deliveries.size()));
      }
      deliveries.add(delivery);
    }
  }

  private LoadOptions optionsOf(int window) {
    LoadOptions options = given.get();
    options.rows.range = whole.rows.window;
    if (options.loadId != null) {
      options.loadId += ID_SUFFIX.format(Instant.ofEpochMilli(spans.get(window).from()));
    }
    return options;
  }

  /** A replacing window takes its own times, and those only. */
  private LoadOptions replacingOptions(int window) {
    LoadOptions options = optionsOf(window);
    options.rows.window = spans.get(window);
    options.sharesFiles = Windows.hasPattern(whole.inputs);
    return options;
  }

  private WindowPlan replacing(int window) {
    LoadOptions options = replacingOptions(window);
    SaltloadException refusal = null;
    try {
      deliveries.get(window).requireWhole(options);
    } catch (SaltloadException incomplete) {
      refusal = incomplete;
    }
    return new WindowPlan(spans.get(window), options, deliveries.get(window), refusal);
  }

  /** Where the window picks the files, a late record filed under the next day must still load. */
  private WindowPlan loading(int window, TargetTable target, Ledgers ledgers) throws IOException {
    LoadOptions options = optionsOf(window);
    Delivery delivery = deliveries.get(window);
    if (!Windows.hasPattern(whole.inputs)) {
      options.rows.window = spans.get(window);
      return new WindowPlan(spans.get(window), options, delivery, null);
    }
    SortedMap<String, TimeWindow> parts = new TreeMap<>();
    delivery.files().forEach(file -> parts.put(file.uri, partOf(file, window)));
    options.sharesFiles = parts.values().stream().anyMatch(part -> !part.equals(whole.rows.window));
    // Release 0.1 gave each window all of a shared file. Such a load is finished, not repeated.
    if (options.sharesFiles
        && (options.force
            || !target.exists
            || !new LoadName(target.layout, delivery, options).isIn(target.ledgerIn(ledgers)))) {
      if (new HashSet<>(parts.values()).size() == 1) {
        options.rows.window = requireNonNull(parts.get(parts.firstKey()));
      } else {
        options.rows.parts = parts;
      }
    }
    return new WindowPlan(spans.get(window), options, delivery, null);
  }

  /**
   * Cuts the range at the starts of the windows that name a file, so that the parts cover it all.
   */
  private TimeWindow partOf(SourceFile file, int window) {
    NavigableSet<Integer> all = requireNonNull(sharers.get(file.uri));
    Integer next = all.higher(window);
    return new TimeWindow(
        all.first() == window ? whole.rows.window.from() : spans.get(window).from(),
        next == null ? whole.rows.window.to() : spans.get(next).from());
  }
}

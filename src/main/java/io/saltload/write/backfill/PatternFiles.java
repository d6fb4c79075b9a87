package io.saltload.write.backfill;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Cluster;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.KnownFiles;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;

/**
 * The files of a backfill's windows, and which other windows name each, inside the range or beside
 * it.
 */
final class PatternFiles {
  final List<Delivery> deliveries = new ArrayList<>();

  private final Cluster cluster;
  private final LoadOptions whole;
  private final List<TimeWindow> spans;
  private final Map<List<String>, Delivery> listed = new HashMap<>();

  /** The windows that name each file. */
  private final Map<Path, NavigableSet<Integer>> sharers = new HashMap<>();

  /** The files that the instant before the range names, and the one after it. */
  private final Set<Path> before = new HashSet<>();

  private final Set<Path> after = new HashSet<>();

  PatternFiles(Cluster cluster, LoadOptions whole, List<TimeWindow> spans) throws IOException {
    this.cluster = cluster;
    this.whole = whole;
    this.spans = spans;
    boolean hasPattern = Windows.hasPattern(whole.inputs);
    for (TimeWindow span : spans) {
      Delivery delivery = list(span);
      for (SourceFile file : hasPattern ? delivery.files() : List.<SourceFile>of()) {
        sharers.computeIfAbsent(file.path(), unused -> new TreeSet<>()).add(deliveries.size());
      }
      deliveries.add(delivery);
    }
    TimeWindow range = whole.rows.window;
    if (hasPattern && !whole.onlyNew) {
      list(new TimeWindow(range.from() - 1, range.from()))
          .files()
          .forEach(file -> before.add(file.path()));
      list(new TimeWindow(range.to(), range.to() + 1))
          .files()
          .forEach(file -> after.add(file.path()));
    }
  }

  private Delivery list(TimeWindow span) throws IOException {
    List<String> inputs = Windows.inputsFor(span, whole.inputs, ZoneId.of(whole.input.zone));
    if (!listed.containsKey(inputs)) {
      listed.put(inputs, KnownFiles.oldEnough(Delivery.list(cluster, whole, inputs), whole));
    }
    return requireNonNull(listed.get(inputs));
  }

  /** Returns the files that no earlier window names. */
  List<SourceFile> firstNamedBy(int window) {
    return deliveries.get(window).files().stream()
        .filter(file -> requireNonNull(sharers.get(file.path())).first() == window)
        .collect(toList());
  }

  /**
   * Cuts some times at the starts of the windows that name a file, so that the parts cover them
   * all.
   */
  TimeWindow partOf(SourceFile file, int window, TimeWindow times) {
    NavigableSet<Integer> all = requireNonNull(sharers.get(file.path()));
    Integer next = all.higher(window);
    return new TimeWindow(
        all.first() == window ? times.from() : spans.get(window).from(),
        next == null ? times.to() : spans.get(next).from());
  }

  /** Returns the times of a file that no window outside the range would take. */
  TimeWindow reachOf(SourceFile file) {
    return new TimeWindow(
        (before.contains(file.path()) ? whole.rows.window : TimeWindow.ALL).from(),
        (after.contains(file.path()) ? whole.rows.window : TimeWindow.ALL).to());
  }

  boolean names(SourceFile file) {
    return sharers.containsKey(file.path());
  }
}

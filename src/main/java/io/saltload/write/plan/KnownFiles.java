package io.saltload.write.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.Steps;
import io.saltload.write.options.LoadOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a table's ledger knows of a delivery's files. It opens none of them. */
public final class KnownFiles {
  private final Delivery delivery;
  private final LoadOptions options;
  private final TableLayout layout;

  private final List<LoadRecord> standing = new ArrayList<>();

  /** By URI, the finished load that took each file whole. */
  private final Map<String, LoadRecord> loaded = new HashMap<>();

  /** By URI, the finished loads that took only some of a file's records. */
  private final Map<String, List<LoadRecord>> takenInPart = new HashMap<>();

  /** Each unfinished load, with one of its files, whether or not that has changed since. */
  private final Map<LoadRecord, SourceFile> unfinished = new LinkedHashMap<>();

  /** The URIs of the files that were loaded, and have changed since. */
  private final Set<String> changed = new HashSet<>();

  /** The files of each unfinished load, oldest first. */
  private final SortedMap<LoadRecord, List<SourceFile>> begun =
      new TreeMap<>(Comparator.comparingLong(write -> write.timestamp));

  public KnownFiles(Delivery delivery, LoadOptions options, TargetTable target, Ledgers ledgers)
      throws IOException {
    this.delivery = delivery;
    this.options = options;
    layout = target.layout;
    if (!target.exists) {
      return;
    }
    Ledger ledger = target.ledgerIn(ledgers);
    ledger.history().writes.stream().filter(LoadRecord::stands).forEach(standing::add);
    List<LoadRecord> loads = standing.stream().filter(write -> write.files > 0).collect(toList());
    Map<String, List<LoadRecord>> byHash =
        loads.stream().collect(Collectors.groupingBy(write -> write.hash));
    List<List<FileIndex.Sighting>> sightings = ledger.files().sightingsOf(delivery.own);
    for (int i = 0; i < sightings.size(); i++) {
      for (FileIndex.Sighting sighting : sightings.get(i)) {
        for (LoadRecord write : byHash.getOrDefault(sighting.loadHash, List.of())) {
          note(delivery.own.get(i), sighting, write);
        }
      }
    }
    recognise(
        loads.stream()
            .filter(
                write ->
                    write.fromFirstRelease
                        && write.state == WriteState.DONE
                        && write.counts.outsideWindow == 0)
            .collect(toList()));
  }

  private void note(SourceFile file, FileIndex.Sighting sighting, LoadRecord write) {
    if (write.state != WriteState.DONE) {
      unfinished.putIfAbsent(write, file);
      if (sighting.unchanged) {
        begun.computeIfAbsent(write, unused -> new ArrayList<>()).add(file);
      }
    } else if (!sighting.unchanged) {
      changed.add(file.uri);
    } else if (sighting.whole) {
      loaded.put(file.uri, write);
    } else {
      takenInPart.computeIfAbsent(file.uri, unused -> new ArrayList<>()).add(write);
    }
  }

  /**
   * Release 0.1 kept only a load's first file, their number and a hash, which a guess at the rest
   * can meet.
   */
  private void recognise(List<LoadRecord> released) {
    Map<String, Integer> places = new HashMap<>();
    delivery.own.forEach(file -> places.put(file.shownPath(), places.size()));
    for (LoadRecord write : released) {
      List<SourceFile> rest =
          delivery.own.subList(
              places.getOrDefault(write.firstFile, delivery.own.size()), delivery.own.size());
      Stream.of(Long.MAX_VALUE, write.timestamp)
          .map(
              latest ->
                  rest.stream()
                      .filter(file -> file.modified <= latest)
                      .limit(write.files)
                      .collect(toList()))
          .filter(guess -> isOf(write, guess))
          .findFirst()
          .ifPresent(files -> files.forEach(file -> loaded.put(file.uri, write)));
    }
  }

  private boolean isOf(LoadRecord write, List<SourceFile> files) {
    return files.size() == write.files
        && new LoadName(layout, delivery.only(files), options).hash.equals(write.hash);
  }

  /** Returns the files that are left by --only-new and --min-age. */
  public Delivery due(Steps steps) {
    long latest =
        options.minAge == null
            ? Long.MAX_VALUE
            : Instant.now().minus(options.minAge).toEpochMilli();
    List<SourceFile> due =
        delivery.own.stream()
            .filter(
                file ->
                    file.modified <= latest && !(options.onlyNew && loaded.containsKey(file.uri)))
            .collect(toList());
    List<SourceFile> again =
        due.stream()
            .filter(file -> options.onlyNew && changed.contains(file.uri))
            .collect(toList());
    if (!again.isEmpty()) {
      steps.warn(
          "Loading "
              + named(again)
              + " again, changed since an earlier load. Rows that only the old content had stay in"
              + " the table");
    }
    return delivery.only(due);
  }

  /**
   * Returns those files as loads. An unfinished one is finished first, with just its own files, so
   * that it keeps its place in the order of writes whatever has arrived since.
   */
  public List<Delivery> batches(Steps steps) {
    Set<SourceFile> left = new LinkedHashSet<>(due(steps).own);
    List<Delivery> batches = new ArrayList<>();
    begun.forEach(
        (write, files) -> {
          if (options.onlyNew && left.containsAll(files) && isOf(write, files)) {
            batches.add(delivery.only(files).resuming(write.id));
            files.forEach(left::remove);
          }
        });
    boolean nameIsTaken =
        options.loadId != null
            && batches.stream().anyMatch(batch -> options.loadId.equals(batch.resumes));
    if (nameIsTaken && !left.isEmpty()) {
      steps.warn(
          "Passed over "
              + named(List.copyOf(left))
              + ", as --load-id names a load that began without them");
    } else if (batches.isEmpty() || !left.isEmpty()) {
      batches.add(delivery.only(List.copyOf(left)));
    }
    return batches;
  }

  /** Warns where a plain load is about to write records a second time. */
  void warnOfRepeats(Steps steps) {
    RowScope scope = RowScope.of(options.rows.window);
    List<SourceFile> again =
        delivery.own.stream()
            .filter(
                file ->
                    !options.onlyNew
                        && loaded.containsKey(file.uri)
                        && loaded.get(file.uri).touches(scope))
            .collect(toList());
    if (!again.isEmpty()) {
      steps.warn(
          "This load repeats "
              + named(again)
              + ", loaded before by "
              + requireNonNull(loaded.get(again.get(0).uri)).id
              + ", and so overwrites any later change to those rows. To pass over loaded files,"
              + " pass --only-new");
    }
    List<SourceFile> partly =
        delivery.own.stream()
            .filter(
                file ->
                    takenInPart.getOrDefault(file.uri, List.of()).stream()
                        .anyMatch(
                            write ->
                                write.touches(scope)
                                    && !(options.sharesFiles && isOfThisBackfill(write))))
            .collect(toList());
    if (!partly.isEmpty()) {
      steps.warn(
          "This load repeats a part of "
              + named(partly)
              + ", which an earlier load took within a window, and so overwrites any later change"
              + " to those rows");
    }
    unfinished.entrySet().stream()
        .filter(other -> losesItsPlace(other.getKey(), scope))
        .findFirst()
        .ifPresent(
            other ->
                steps.warn(
                    "Load "
                        + other.getKey().id
                        + " of "
                        + other.getValue().shownPath()
                        + " is unfinished, but had other files or options. So this is a new write,"
                        + " over those made since"));
  }

  /**
   * Returns whether this load stands in for an unfinished one, but after writes that came later
   * than that.
   */
  private boolean losesItsPlace(LoadRecord earlier, RowScope scope) {
    boolean mayBeSibling =
        isOfThisBackfill(earlier)
            && (options.sharesFiles || !options.rows.window.equals(options.rows.range));
    return !mayBeSibling
        && standing.stream()
            .anyMatch(
                later ->
                    later.timestamp > earlier.timestamp
                        && later.hasReached(WriteState.COMMITTING)
                        && later.touches(scope)
                        && !isOfThisBackfill(later))
        && !earlier.hash.equals(new LoadName(layout, delivery, options).hash);
  }

  private boolean isOfThisBackfill(LoadRecord write) {
    return write.range != null && write.range.equals(options.rows.range);
  }

  private static String named(List<SourceFile> files) {
    return files.get(0).shownPath()
        + (files.size() > 1
            ? String.format(Locale.ROOT, " and %,d more file(s)", files.size() - 1)
            : "");
  }
}

package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.ledger.legacy.FirstReleaseLoads;
import io.saltload.proof.SpotCheck;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.write.Advice;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a table's ledger knows of a delivery's files. It opens none of them. */
public final class KnownFiles {
  /** How many of the latest loads are looked at, and at most how many of the oldest. */
  private static final int MOST_CHECKED = 20;

  private final Delivery delivery;
  private final LoadOptions options;
  private final TableLayout layout;
  private final TableWork table;
  private final Steps steps;

  private final List<WriteRecord> standing = new ArrayList<>();

  /** By URI, the latest finished load that took each file whole. */
  private final Map<String, WriteRecord> loaded = new HashMap<>();

  /** By URI, the finished loads that took only some of a file's records. */
  private final Map<String, List<WriteRecord>> takenInPart = new HashMap<>();

  /** Each unfinished load, with one of its files, whether or not that has changed since. */
  private final Map<WriteRecord, SourceFile> unfinished = new LinkedHashMap<>();

  /** The unfinished loads of which a file has changed. */
  private final Set<WriteRecord> outdated = new LinkedHashSet<>();

  /** By URI, the latest finished load of each file that has changed since. */
  private final Map<String, WriteRecord> changed = new HashMap<>();

  /** The files of each unfinished load, oldest first. */
  private final SortedMap<WriteRecord, List<SourceFile>> begun =
      new TreeMap<>(Comparator.comparingLong(write -> write.timestamp));

  public KnownFiles(Delivery delivery, LoadOptions options, boolean tableExists, TableWork table)
      throws IOException {
    this.delivery = delivery;
    this.options = options;
    this.table = table;
    layout = table.layout;
    steps = table.steps;
    if (!tableExists) {
      return;
    }
    Ledger ledger = table.ledger;
    ledger.history().writes.stream().filter(WriteRecord::stands).forEach(standing::add);
    List<WriteRecord> loads = standing.stream().filter(write -> write.files > 0).collect(toList());
    Map<String, List<WriteRecord>> byHash =
        loads.stream().collect(Collectors.groupingBy(write -> write.hash));
    List<List<FileIndex.Sighting>> sightings = ledger.files().sightingsOf(delivery.own);
    for (int i = 0; i < sightings.size(); i++) {
      for (FileIndex.Sighting sighting : sightings.get(i)) {
        for (WriteRecord write : byHash.getOrDefault(sighting.loadHash, List.of())) {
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

  private void note(SourceFile file, FileIndex.Sighting sighting, WriteRecord write) {
    if (write.state != WriteState.DONE) {
      unfinished.putIfAbsent(write, file);
      if (sighting.unchanged) {
        begun.computeIfAbsent(write, unused -> new ArrayList<>()).add(file);
      } else {
        outdated.add(write);
      }
    } else if (!sighting.unchanged) {
      changed.merge(file.uri, write, KnownFiles::later);
    } else if (sighting.whole) {
      noteLoaded(file, write);
    } else {
      takenInPart.computeIfAbsent(file.uri, unused -> new ArrayList<>()).add(write);
    }
  }

  private void noteLoaded(SourceFile file, WriteRecord write) {
    loaded.merge(file.uri, write, KnownFiles::later);
  }

  private static WriteRecord later(WriteRecord one, WriteRecord other) {
    return one.timestamp > other.timestamp ? one : other;
  }

  Set<WriteRecord> outdatedLoads() {
    return outdated;
  }

  /** Finds the files of loads that did not record theirs. */
  private void recognise(List<WriteRecord> released) {
    Map<String, Integer> places = new HashMap<>();
    delivery.own.forEach(file -> places.put(file.shownName(), places.size()));
    for (WriteRecord write : released) {
      List<SourceFile> rest =
          delivery.own.subList(
              places.getOrDefault(write.firstFile, delivery.own.size()), delivery.own.size());
      FirstReleaseLoads.guessFiles(rest, write.files, write.timestamp)
          .filter(guess -> isOf(write, guess))
          .findFirst()
          .ifPresent(files -> files.forEach(file -> noteLoaded(file, write)));
    }
  }

  private boolean isOf(WriteRecord write, List<SourceFile> files) {
    return files.size() == write.files
        && new LoadName(layout, delivery.only(files), options).hash.equals(write.hash);
  }

  /** Returns the files that are left by --only-new and --min-age. */
  public Delivery due() throws IOException {
    if (options.onlyNew) {
      requireStillLoaded();
    }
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
            .filter(file -> options.onlyNew && changed.containsKey(file.uri))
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

  /** A truncated table lacks the oldest load, and a restored one some of the latest. */
  private void requireStillLoaded() throws IOException {
    List<WriteRecord> loads =
        loaded.values().stream()
            .distinct()
            .filter(write -> write.counts.loaded > 0)
            .sorted(Comparator.comparingLong(write -> write.timestamp))
            .collect(toList());
    int latest = Math.max(0, loads.size() - MOST_CHECKED);
    for (WriteRecord write : loads.subList(latest, loads.size())) {
      requireTrace(write);
    }
    for (WriteRecord write : loads.subList(0, Math.min(latest, MOST_CHECKED))) {
      if (requireTrace(write)) {
        return;
      }
    }
  }

  /**
   * Other clients may delete rows, so only a load that has gone without a trace counts as lost.
   * Returns whether it shows a row.
   */
  private boolean requireTrace(WriteRecord write) throws IOException {
    SpotCheck rows = table.proof(write).spotCheck(write);
    if (rows.found > 0) {
      return true;
    }
    List<KeyRange> gone =
        rows.missing.stream().map(key -> new KeyRange(key, KeyRange.after(key))).collect(toList());
    if (!gone.isEmpty() && RangeProbe.findsNothingSince(table.store, gone, write.timestamp)) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "Load %s of %s finished earlier, but its rows, such as %s, are gone: the table was"
              + " truncated or restored. To load every file again, over any later changes to"
              + " their rows, run the command once with --force instead of --only-new. If those"
              + " rows were removed on purpose, take that load's files out of the input",
          write.id,
          write.firstFile,
          ByteText.print(rows.missing.get(0)));
    }
    return false;
  }

  /**
   * Returns those files as loads. An unfinished one is finished first, with just its own files, so
   * that it keeps its place in the order of writes whatever has arrived since.
   */
  public List<Delivery> batches() throws IOException {
    Set<SourceFile> left = new LinkedHashSet<>(due().own);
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

  /**
   * Refuses to write records a second time over later corrections of their rows. Without those it
   * only warns.
   */
  void checkRepeats() throws IOException {
    RowScope scope = RowScope.of(options.rows.window);
    requireNoRevert(scope);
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
              + ". To pass over loaded files,"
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
              + ", which an earlier load took within a window");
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
                        + other.getValue().shownName()
                        + " is unfinished, but had other files or options. So this is a new write,"
                        + " over those made since"));
  }

  private void requireNoRevert(RowScope scope) throws IOException {
    Map<WriteRecord, SourceFile> repeated = new LinkedHashMap<>();
    for (SourceFile file : delivery.own) {
      Stream.concat(
              Stream.ofNullable((options.onlyNew ? changed : loaded).get(file.uri)),
              takenInPart.getOrDefault(file.uri, List.of()).stream()
                  .filter(write -> !(options.sharesFiles && isOfThisBackfill(write))))
          .filter(write -> write.touches(scope))
          .max(Comparator.comparingLong(write -> write.timestamp))
          .ifPresent(write -> repeated.putIfAbsent(write, file));
    }
    if (repeated.isEmpty()) {
      return;
    }
    Optional<WriteRecord> own = new LoadName(layout, delivery, options).find(table.ledger);
    // A run that goes on with a forced write has been told to overwrite.
    repeated
        .keySet()
        .removeIf(write -> own.filter(again -> again.hash.equals(write.hash)).isPresent());
    History history = table.ledger.history();
    long place =
        own.map(write -> write.hasReached(WriteState.COMMITTING) ? 0 : write.timestamp)
            .orElse(Long.MAX_VALUE);
    repeated.forEach(
        (write, file) -> {
          List<String> corrections =
              history.laterCorrections(write).stream()
                  .filter(
                      later ->
                          later.timestamp < place
                              && later.touches(scope)
                              && !isOfThisBackfill(later)
                              && !(later.clears == null && repeated.containsKey(later)))
                  .map(later -> later.id)
                  .collect(toList());
          if (!corrections.isEmpty()) {
            throw badOptions(
                "Load %s has taken %s before, and loading it again could revert the later writes"
                    + " %s; no row was changed. %s",
                write.id,
                file.shownName(),
                Advice.named(corrections),
                options.onlyNew
                    ? "It has changed since: take it out of the input, or load it alone with"
                        + " --force instead of --only-new"
                    : "Pass --only-new to pass over loaded files, or --force to overwrite those"
                        + " writes");
          }
        });
  }

  /**
   * Returns whether this load stands in for an unfinished one, but after writes that came later
   * than that.
   */
  private boolean losesItsPlace(WriteRecord earlier, RowScope scope) {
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

  private boolean isOfThisBackfill(WriteRecord write) {
    return write.range != null && write.range.equals(options.rows.range);
  }

  private static String named(List<SourceFile> files) {
    return files.get(0).shownName()
        + (files.size() > 1
            ? String.format(Locale.ROOT, " and %,d more file(s)", files.size() - 1)
            : "");
  }
}

package io.saltload.write.load.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.FileVersion;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.ledger.legacy.FirstReleaseLoads;
import io.saltload.proof.SpotCheck;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Picks the files of a delivery that are due, by what the table's ledger knows of them. It opens
 * none.
 */
public final class KnownFiles {
  /** How many of the latest loads are looked at, and at most how many of the oldest. */
  private static final int MOST_CHECKED = 20;

  private final Delivery delivery;
  private final LoadOptions options;
  private final TableWork table;
  final History history;
  final List<FileHistory> files;

  public KnownFiles(Delivery delivery, LoadOptions options, TableWork table) throws IOException {
    this.delivery = delivery;
    this.options = options;
    this.table = table;
    history = table.ledger.history();
    files = FileHistory.of(delivery.own, table.ledger, history);
    recognise(
        history.writes.stream()
            .filter(
                write ->
                    write.fromFirstRelease
                        && write.stands()
                        && write.state == WriteState.DONE
                        && write.counts.outsideWindow == 0)
            .collect(toList()));
  }

  /** Finds the files of loads that did not record theirs. */
  private void recognise(List<WriteRecord> released) {
    Map<String, Integer> places = new HashMap<>();
    if (!released.isEmpty()) {
      delivery.own.forEach(file -> places.put(file.shownName(), places.size()));
    }
    for (WriteRecord write : released) {
      List<SourceFile> rest =
          delivery.own.subList(
              places.getOrDefault(write.firstFile, delivery.own.size()), delivery.own.size());
      for (SourceFile file :
          FirstReleaseLoads.guessFiles(rest, write.files, write.timestamp)
              .filter(guess -> isOf(write, guess))
              .findFirst()
              .orElse(List.of())) {
        files
            .get(requireNonNull(places.get(file.shownName())))
            .sightings
            .add(
                new FileIndex.Sighting(
                    write, new FileVersion(file, TimeWindow.ALL, write.timestamp)));
      }
    }
  }

  private boolean isOf(WriteRecord write, List<SourceFile> some) {
    return some.size() == write.files
        && new LoadName(table.layout, delivery.only(some), options).hash.equals(write.hash);
  }

  /** Returns the unfinished loads of which a file has changed. */
  List<WriteRecord> outdatedLoads() {
    return files.stream()
        .flatMap(
            known ->
                known.sightings.stream()
                    .filter(
                        sighting -> isUnfinished(sighting) && !sighting.version.fits(known.file)))
        .map(sighting -> sighting.write)
        .distinct()
        .collect(toList());
  }

  static boolean isUnfinished(FileIndex.Sighting sighting) {
    return sighting.write.stands() && sighting.write.state != WriteState.DONE;
  }

  /** Returns whether any finished load has taken any of the files. */
  public boolean knowsAny() {
    return files.stream()
        .anyMatch(known -> known.sightings.stream().anyMatch(FileIndex.Sighting::counts));
  }

  /** Returns the files that --min-age leaves. A feed asks as it picks its batches. */
  public static Delivery oldEnough(Delivery listed, LoadOptions options) {
    return options.minAge == null || options.onlyNew
        ? listed
        : listed.only(listed.own.stream().filter(isOldEnough(options)).collect(toList()));
  }

  private static Predicate<SourceFile> isOldEnough(LoadOptions options) {
    long latest =
        options.minAge == null
            ? Long.MAX_VALUE
            : Instant.now().minus(options.minAge).toEpochMilli();
    return file -> file.modified <= latest;
  }

  /**
   * Returns the due files as loads. An unfinished one is finished first, with just its own files,
   * so that it keeps its place in the order of writes whatever has arrived since.
   */
  public List<Delivery> batches() throws IOException {
    requireStillLoaded();
    Predicate<SourceFile> isOldEnough = isOldEnough(options);
    Set<FileHistory> due =
        files.stream()
            .filter(
                known ->
                    isOldEnough.test(known.file)
                        && !known.isLoaded(options.rows.windowOf(known.file.uri)))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    List<Delivery> batches = new ArrayList<>();
    begunAmong(due)
        .forEach(
            (write, given) -> {
              if (due.containsAll(given) && isOf(write, filesOf(given))) {
                batches.add(delivery.only(filesOf(given)).resuming(write.id));
                given.forEach(due::remove);
              }
            });
    // A file without a byte has yet to be written, and says nothing of the records that its name
    // had.
    due.removeIf(known -> known.file.length == 0);
    if (batches.isEmpty() || !due.isEmpty()) {
      batches.addAll(cut(due));
    }
    return batches;
  }

  /**
   * Returns the files of each unfinished load that are still as they were, the oldest load first.
   */
  private static SortedMap<WriteRecord, List<FileHistory>> begunAmong(
      Collection<FileHistory> some) {
    SortedMap<WriteRecord, List<FileHistory>> begun =
        new TreeMap<>(Comparator.comparingLong(write -> write.timestamp));
    some.forEach(
        known ->
            known.sightings.stream()
                .filter(sighting -> isUnfinished(sighting) && sighting.version.fits(known.file))
                .forEach(
                    sighting ->
                        begun
                            .computeIfAbsent(sighting.write, unused -> new ArrayList<>())
                            .add(known)));
    return begun;
  }

  /** A reducer holds a list open for each earlier load of a batch's files. */
  private List<Delivery> cut(Collection<FileHistory> due) {
    long spent =
        due.stream()
            .flatMap(known -> known.sightings.stream())
            .filter(FileIndex.Sighting::counts)
            .mapToLong(sighting -> sighting.write.timestamp)
            .max()
            .orElse(0);
    List<Delivery> batches = new ArrayList<>();
    List<SourceFile> batch = new ArrayList<>();
    Set<Long> loads = new HashSet<>();
    for (FileHistory known : due) {
      if (loads.size() >= FileChanges.MOST_LISTS) {
        batches.add(delivery.only(batch).after(spent));
        batch = new ArrayList<>();
        loads.clear();
      }
      batch.add(known.file);
      known
          .partsOf(options.rows.windowOf(known.file.uri), Long.MAX_VALUE)
          .forEach(part -> loads.add(part.sighting.write.timestamp));
    }
    batches.add(delivery.only(batch).after(spent));
    return batches;
  }

  private static List<SourceFile> filesOf(Collection<FileHistory> some) {
    return some.stream().map(known -> known.file).collect(toList());
  }

  /** Returns the files in which finished loads have found records among these times. */
  public List<SourceFile> givingRecordsTo(TimeWindow window) {
    return filesOf(
        files.stream()
            .filter(
                known ->
                    known.sightings.stream()
                        .anyMatch(
                            sighting -> sighting.counts() && sighting.span().overlaps(window)))
            .collect(toList()));
  }

  /** A truncated table lacks the oldest load, and a restored one some of the latest. */
  private void requireStillLoaded() throws IOException {
    List<WriteRecord> loads =
        files.stream()
            .flatMap(known -> known.partsOf(TimeWindow.ALL, Long.MAX_VALUE).stream())
            .flatMap(
                part ->
                    Stream.concat(
                        Stream.of(part.sighting.write),
                        history.at(part.sighting.version.oldest).stream()))
            .filter(WriteRecord::stands)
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
}

package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.Advice;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Refuses a load that would write records a second time over later corrections of their rows.
 * Without those it only warns.
 */
final class RepeatCheck {
  private final KnownFiles known;
  private final LoadOptions options;
  private final LoadName name;
  private final TableWork table;

  RepeatCheck(KnownFiles known, LoadOptions options, LoadName name, TableWork table) {
    this.known = known;
    this.options = options;
    this.name = name;
    this.table = table;
  }

  private RowScope scopeOf(SourceFile file) {
    return RowScope.of(options.rows.windowOf(file.uri));
  }

  void run() throws IOException {
    if (!options.onlyNew) {
      requireNoRevert();
      warnOfRepeats();
    }
    for (FileHistory file : known.files) {
      for (FileIndex.Sighting other : file.sightings) {
        if (KnownFiles.isUnfinished(other) && losesItsPlace(other.write, scopeOf(file.file))) {
          table.steps.warn(
              "Load "
                  + other.write.id
                  + " of "
                  + file.file.shownName()
                  + " is unfinished, but had other files or options. So this is a new write, over"
                  + " those made since");
          return;
        }
      }
    }
  }

  /**
   * Returns the finished loads that took some of the same records from a file, the latest first.
   */
  private Stream<FileIndex.Sighting> repeatedIn(FileHistory file) {
    return file.sightings.stream()
        .filter(
            sighting ->
                sighting.counts()
                    && sighting.version.fits(file.file)
                    && sighting.span().overlaps(scopeOf(file.file).window())
                    && (isWhole(sighting)
                        || !(options.sharesFiles && isOfThisBackfill(sighting.write))));
  }

  private static boolean isWhole(FileIndex.Sighting sighting) {
    return sighting.version.taken.equals(TimeWindow.ALL);
  }

  private void warnOfRepeats() {
    List<FileHistory> again =
        known.files.stream()
            .filter(file -> repeatedIn(file).findAny().isPresent())
            .collect(toList());
    if (!again.isEmpty()) {
      FileIndex.Sighting last = repeatedIn(again.get(0)).findFirst().orElseThrow();
      table.steps.warn(
          "This load repeats "
              + (isWhole(last) ? "" : "a part of ")
              + Advice.namedFiles(again.stream().map(file -> file.file).collect(toList()))
              + ", loaded before by "
              + last.write.id
              + ". To pass over loaded files, pass --only-new");
    }
  }

  private void requireNoRevert() throws IOException {
    Map<WriteRecord, SourceFile> repeated = new LinkedHashMap<>();
    for (FileHistory file : known.files) {
      // A load under --only-new may have left the records to an earlier one.
      repeatedIn(file)
          .findFirst()
          .ifPresent(
              last ->
                  Stream.concat(
                          Stream.of(last.write), known.history.at(last.version.oldest).stream())
                      .forEach(write -> repeated.putIfAbsent(write, file.file)));
    }
    if (repeated.isEmpty()) {
      return;
    }
    Optional<WriteRecord> own = name.find(table.ledger);
    // A run that goes on with a forced write has been told to overwrite.
    repeated
        .keySet()
        .removeIf(write -> own.filter(again -> again.hash.equals(write.hash)).isPresent());
    long place =
        own.map(write -> write.hasReached(WriteState.COMMITTING) ? 0 : write.timestamp)
            .orElse(Long.MAX_VALUE);
    repeated.forEach(
        (write, file) -> {
          List<String> corrections =
              known.history.laterCorrections(write).stream()
                  .filter(
                      later ->
                          later.timestamp < place
                              && later.touches(scopeOf(file))
                              && !isOfThisBackfill(later)
                              && !(later.clears == null && repeated.containsKey(later)))
                  .map(later -> later.id)
                  .collect(toList());
          if (!corrections.isEmpty()) {
            throw badOptions(
                "Load %s has taken %s before, and loading it again could revert the later writes"
                    + " %s; no row was changed. Pass --only-new to pass over loaded files, or"
                    + " --force to overwrite those writes",
                write.id, file.shownName(), Advice.named(corrections));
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
        && !earlier.hash.equals(name.hash)
        && known.history.writes.stream()
            .anyMatch(
                later ->
                    later.stands()
                        && later.timestamp > earlier.timestamp
                        && later.hasReached(WriteState.COMMITTING)
                        && later.touches(scope)
                        && !isOfThisBackfill(later));
  }

  private boolean isOfThisBackfill(WriteRecord write) {
    return write.range != null && write.range.equals(options.rows.range);
  }
}

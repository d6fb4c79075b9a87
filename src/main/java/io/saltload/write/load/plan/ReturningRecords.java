package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badData;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.BuildResult;
import io.saltload.build.changes.Comparison;
import io.saltload.build.changes.Corrections;
import io.saltload.build.changes.Returns;
import io.saltload.build.changes.Returns.Sign;
import io.saltload.build.rows.RowRules;
import io.saltload.input.record.Allow;
import io.saltload.internal.Printable;
import io.saltload.ledger.History;
import io.saltload.ledger.LoadShape;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.Lifetimes;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keeps a feed's records that come again in other files, as in merges and rolling exports, from
 * reverting corrections. A build shows at which times they might; the next reads those times'
 * lists.
 */
final class ReturningRecords {
  final Corrections corrections;

  private final TableWork table;
  private final LoadOptions options;
  private final History history;
  private final EarlierLists lists;
  private final long timestamp;
  private final boolean looks;
  private final boolean takesChangesBack;

  /** The writes before this load. */
  private final List<WriteRecord> earlier;

  private final TreeSet<Long> exposed = new TreeSet<>();
  private final Set<Integer> changingBack = new HashSet<>();

  /** The columns that hold its records' values, where each is a cell. */
  private Set<String> values = Set.of();

  /** Those that name=value folders fill. */
  private Set<String> folders = Set.of();

  ReturningRecords(
      TableWork table, LoadOptions options, WriteRecord load, History history, EarlierLists lists) {
    this.table = table;
    this.options = options;
    this.history = history;
    this.lists = lists;
    timestamp = load.timestamp;
    takesChangesBack =
        options.allows(Allow.POSSIBLE_REPEATS) && !options.allows(Allow.KNOWN_RECORDS);
    earlier =
        history.writes.stream().filter(write -> write.timestamp < load.timestamp).collect(toList());
    // A record without a time says what holds now, as does one that comes with a replace.
    looks = load.feed != null && !options.isCorrection && !options.input.timeColumns.isEmpty();
    corrections = new Corrections(looks ? earlier : List.of());
  }

  /** The latest first, as only so many lists are read. */
  private List<WriteRecord> sources() {
    return earlier.stream()
        .filter(write -> write.stands() && write.state == WriteState.DONE)
        .filter(
            write ->
                Optional.ofNullable(exposed.ceiling(write.recordTimes().from()))
                    .filter(write.recordTimes()::contains)
                    .isPresent())
        .sorted(Comparator.comparingLong(write -> -write.timestamp))
        .collect(toList());
  }

  /**
   * Returns whether the build has not looked among all the loads that it should, or has changed
   * only some of a file's values back.
   */
  boolean review(BuildResult built, RowRules rules, List<FileChange> files) {
    Returns found = built.differences.returns;
    values = rules.cells.namesCellsForColumns() ? rules.valuesAmong(built.columns) : Set.of();
    folders = rules.folderColumnNames();
    int known = sources().size();
    exposed.addAll(found.exposed);
    boolean again = sources().size() > known;
    for (FileChange file : takesChangesBack ? files : List.<FileChange>of()) {
      if (found.find(file.number, Sign.OUTDATED_IN_ORIGINAL).isPresent()
          && firstOutdated(file, found).isPresent()) {
        again |= changingBack.add(file.number);
      }
    }
    return again;
  }

  void addTo(Comparison comparison) throws IOException {
    comparison.changingBack.addAll(changingBack);
    comparison.takesChangesBack = takesChangesBack;
    comparison.oldestAlive = looks ? oldestAlive() : Long.MAX_VALUE;
    comparison.lastUnlisted =
        earlier.stream()
            .filter(write -> write.cleaned)
            .mapToLong(write -> write.timestamp)
            .max()
            .orElse(0);
    // A list misleads without what later loads have withdrawn from it.
    boolean isCurrent = true;
    for (WriteRecord load : sources()) {
      RowFiles list = isCurrent ? lists.of(load).orElse(null) : null;
      comparison.lookAmong(load, list, list == null ? Set.of() : sharedWith(load));
      if (load.withdraws) {
        Optional<Comparison.Withdrawal> withdrawal =
            list == null ? Optional.empty() : lists.withdrawalBy(load);
        withdrawal.ifPresent(rows -> comparison.forgetWithdrawn(load.timestamp, rows));
        isCurrent = withdrawal.isPresent();
      }
    }
  }

  /** A load that only adds other columns to a row corrects none of these records. */
  private Set<Comparison.Shared> sharedWith(WriteRecord load) throws IOException {
    Optional<LoadShape> shape = table.ledger.shapeOf(load);
    Set<Comparison.Shared> shared = EnumSet.allOf(Comparison.Shared.class);
    if (shape.isPresent()
        && !values.isEmpty()
        && Collections.disjoint(values, shape.get().columns)) {
      shared.remove(Comparison.Shared.VALUES);
    }
    if (shape.isPresent() && Collections.disjoint(folders, shape.get().columns)) {
      shared.remove(Comparison.Shared.FOLDERS);
    }
    return shared;
  }

  private long oldestAlive() throws IOException {
    Lifetimes lives = new Lifetimes(table.descriptor, List.of());
    long shortest = lives.families().stream().mapToLong(lives::ofFamily).min().orElseThrow();
    return shortest == Lifetimes.FOREVER ? 0 : table.ledger.now() - shortest;
  }

  /** Gives every reason, as one option may answer several. */
  Optional<SaltloadException> whyHeld(FileChange file, Returns found) {
    List<String> reasons = new ArrayList<>();
    if (!options.allows(Allow.KNOWN_RECORDS) && !file.isCopy()) {
      removed(file, found).ifPresent(reasons::add);
      outdated(file, found).filter(unused -> !takesChangesBack).ifPresent(reasons::add);
    }
    if (!options.allows(Allow.POSSIBLE_REPEATS)) {
      doubtful(file, found).ifPresent(reasons::add);
    }
    return reasons.isEmpty()
        ? Optional.empty()
        : Optional.of(badData("%s %s", nameOf(file), String.join(". It also ", reasons)));
  }

  private Optional<String> removed(FileChange file, Returns found) {
    // Such as a log that has been rotated since some of its rows were deleted.
    boolean hasOnlyGrown = file.hasOriginal() && found.find(file.number, Sign.EDITED).isEmpty();
    return found
        .find(file.number, Sign.DELETED_TIME)
        .or(() -> found.find(file.number, Sign.DELETED_ROW).filter(unused -> !hasOnlyGrown))
        .map(record -> "that " + writeOf(record) + " has removed, such as one at " + timeOf(record))
        .or(
            () ->
                found
                    .find(file.number, Sign.GONE)
                    .map(
                        record ->
                            "of load "
                                + writeOf(record)
                                + " whose rows are gone, as after a truncate, such as one at "
                                + timeOf(record)))
        .map(
            which ->
                String.format(
                    "repeats records %s. To leave them out and load the rest, pass %s. To have them"
                        + " back, load each file that you have delivered again whole, over any"
                        + " corrections of its rows: run load with the same options but"
                        + " --only-new=false --force --input %s",
                    which, Allow.KNOWN_RECORDS.option(), Printable.forShell(nameOf(file))));
  }

  /** A file that has only grown under a new name says nothing new of its old records. */
  private static Optional<Returns.Example> firstOutdated(FileChange file, Returns found) {
    return found
        .find(file.number, Sign.OUTDATED)
        .or(
            () ->
                found
                    .find(file.number, Sign.EDITED)
                    .flatMap(edit -> found.find(file.number, Sign.OUTDATED_IN_ORIGINAL)));
  }

  private Optional<String> outdated(FileChange file, Returns found) {
    return firstOutdated(file, found)
        .map(
            record ->
                String.format(
                    "repeats records that %s has changed since, such as one at %s. To keep the"
                        + " later values and load the rest, pass %s. If the values have changed"
                        + " back, pass %s instead",
                    record.write == timestamp ? "another new file" : "load " + writeOf(record),
                    timeOf(record),
                    Allow.KNOWN_RECORDS.option(),
                    Allow.POSSIBLE_REPEATS.option()));
  }

  private Optional<String> doubtful(FileChange file, Returns found) {
    boolean seemsOld = file.hasOriginal() || found.find(file.number, Sign.AS_STORED).isPresent();
    return found
        .find(file.number, Sign.REVERTS)
        .or(() -> found.find(file.number, Sign.REVERTS_IF_OLD).filter(unused -> seemsOld))
        .map(
            record ->
                String.format(
                    "would change rows that %s has corrected or deleted, such as one at %s. Whether"
                        + " those records are new or come again cannot be told, as after clean or"
                        + " under another name=value folder. To load them over that write, pass %s."
                        + " To keep its rows as they are, take them out of the file",
                    writeOf(record), timeOf(record), Allow.POSSIBLE_REPEATS.option()));
  }

  private static String nameOf(FileChange file) {
    return file.history.file.shownName();
  }

  private String writeOf(Returns.Example record) {
    return history.at(record.write).orElseThrow().id;
  }

  private static Instant timeOf(Returns.Example record) {
    return Instant.ofEpochMilli(record.millis);
  }
}

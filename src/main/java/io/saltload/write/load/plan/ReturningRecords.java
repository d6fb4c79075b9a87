package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badData;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.changes.Comparison;
import io.saltload.build.changes.Corrections;
import io.saltload.build.changes.Returns;
import io.saltload.build.changes.Returns.Sign;
import io.saltload.input.files.Folders;
import io.saltload.input.record.Allow;
import io.saltload.internal.Printable;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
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

  /** The timestamps of the loads whose rows a truncate or a restore has taken. */
  final Set<Long> lost = new HashSet<>();

  private final TableWork table;
  private final LoadOptions options;
  private final History history;
  private final EarlierLists lists;
  private final boolean takesChangesBack;

  /** The writes before this load. */
  private final List<WriteRecord> earlier;

  private final TreeSet<Long> exposed = new TreeSet<>();
  private final Set<Long> checked = new HashSet<>();

  ReturningRecords(
      TableWork table, LoadOptions options, WriteRecord load, History history, EarlierLists lists) {
    this.table = table;
    this.options = options;
    this.history = history;
    this.lists = lists;
    takesChangesBack =
        options.allows(Allow.POSSIBLE_REPEATS) && !options.allows(Allow.KNOWN_RECORDS);
    earlier =
        history.writes.stream().filter(write -> write.timestamp < load.timestamp).collect(toList());
    // A record without a time says what holds now, as does one that comes with a replace.
    boolean looks =
        load.feed != null && !options.isCorrection && !options.input.timeColumns.isEmpty();
    corrections = new Corrections(looks ? earlier : List.of(), !takesChangesBack);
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
   * Returns whether the build has missed a load that it should have looked at, or trusted a lost
   * one.
   */
  boolean review(Returns found) throws IOException {
    int known = sources().size();
    exposed.addAll(found.exposed);
    boolean again = sources().size() > known;
    for (long timestamp : found.reliedOn) {
      WriteRecord load = history.at(timestamp).orElseThrow();
      if (checked.add(timestamp)
          && KnownFiles.hasNoTrace(table, load, table.proof(load).spotCheck(load))) {
        again |= lost.add(timestamp);
      }
    }
    return again;
  }

  void addTo(Comparison comparison, List<FileChange> files) throws IOException {
    comparison.takesChangesBack = takesChangesBack;
    List<WriteRecord> sources = sources();
    for (FileChange file : sources.isEmpty() ? List.<FileChange>of() : files) {
      if (!Folders.of(file.history.file).isEmpty()) {
        comparison.inFolders.add(file.number);
      }
    }
    // A list misleads without what later loads have withdrawn from it.
    boolean isCurrent = true;
    for (WriteRecord load : sources) {
      RowFiles list = isCurrent ? lists.of(load).orElse(null) : null;
      comparison.lookAmong(load, list);
      if (load.withdraws) {
        Optional<Comparison.Withdrawal> withdrawal =
            list == null ? Optional.empty() : lists.withdrawalBy(load);
        withdrawal.ifPresent(rows -> comparison.forgetWithdrawn(load.timestamp, rows));
        isCurrent = withdrawal.isPresent();
      }
    }
  }

  Optional<SaltloadException> whyHeld(FileChange file, Returns found) {
    Optional<SaltloadException> passedOver =
        options.allows(Allow.KNOWN_RECORDS) || file.isCopy()
            ? Optional.empty()
            : deleted(file, found).or(() -> outdated(file, found));
    return passedOver.or(
        () -> options.allows(Allow.POSSIBLE_REPEATS) ? Optional.empty() : doubtful(file, found));
  }

  private Optional<SaltloadException> deleted(FileChange file, Returns found) {
    // Such as a log that has been rotated since some of its rows were deleted.
    boolean hasOnlyGrown = file.hasOriginal() && found.find(file.number, Sign.EDITED).isEmpty();
    return found
        .find(file.number, Sign.DELETED_TIME)
        .or(() -> found.find(file.number, Sign.DELETED_ROW).filter(unused -> !hasOnlyGrown))
        .map(
            record ->
                badData(
                    "%s repeats records that %s has removed, the first at %s. To leave them deleted"
                        + " and load the rest, pass %s. To have them back, load each file that you"
                        + " have delivered again whole, over any corrections of its rows: run load"
                        + " with the same options but --only-new=false --force --input %s",
                    nameOf(file),
                    writeOf(record),
                    timeOf(record),
                    Allow.KNOWN_RECORDS.option(),
                    Printable.forShell(nameOf(file))));
  }

  private Optional<SaltloadException> outdated(FileChange file, Returns found) {
    return found
        .find(file.number, Sign.OUTDATED)
        .map(
            record ->
                badData(
                    "%s repeats records that load %s has changed since, the first at %s. To keep"
                        + " the later values and load the rest, pass %s. If the values have changed"
                        + " back, pass %s instead",
                    nameOf(file),
                    writeOf(record),
                    timeOf(record),
                    Allow.KNOWN_RECORDS.option(),
                    Allow.POSSIBLE_REPEATS.option()));
  }

  private Optional<SaltloadException> doubtful(FileChange file, Returns found) {
    // A feed may well change a row twice, so that alone is no reason to doubt it.
    boolean repeatsOthers =
        file.hasOriginal() || found.find(file.number, Sign.AS_STORED).isPresent();
    return found
        .find(file.number, Sign.REVERTS)
        .or(() -> found.find(file.number, Sign.REVERTS_FEED).filter(unused -> repeatsOthers))
        .map(
            record ->
                badData(
                    "%s would change rows that %s has corrected or deleted, such as one at %s."
                        + " Whether its records are new or come again cannot be told, as after"
                        + " clean or under another name=value folder. To load them over that write,"
                        + " pass %s. To keep its rows as they are, take those records out of the"
                        + " file",
                    nameOf(file),
                    writeOf(record),
                    timeOf(record),
                    Allow.POSSIBLE_REPEATS.option()));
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

package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badData;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.changes.Comparison;
import io.saltload.build.changes.Corrections;
import io.saltload.build.changes.Returns;
import io.saltload.input.record.Allow;
import io.saltload.internal.Printable;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.RowFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a feed's records that come again in other files, as in merges and rolling exports, from
 * reverting corrections. A build shows at which times they might; the next reads those times'
 * lists.
 */
final class ReturningRecords {
  final Corrections corrections;
  private final LoadOptions options;
  private final History history;
  private final EarlierLists lists;

  /** The writes before this load. */
  private final List<WriteRecord> earlier;

  private TimeWindow exposed = TimeWindow.NONE;

  ReturningRecords(LoadOptions options, WriteRecord load, History history, EarlierLists lists) {
    this.options = options;
    this.history = history;
    this.lists = lists;
    earlier =
        history.writes.stream().filter(write -> write.timestamp < load.timestamp).collect(toList());
    // A record without a time says what holds now, as does one that comes with a replace.
    boolean looks =
        load.feed != null && !options.isCorrection && !options.input.timeColumns.isEmpty();
    corrections =
        new Corrections(looks ? earlier : List.of(), !options.allows(Allow.POSSIBLE_REPEATS));
  }

  /** The latest first, as only so many lists are read. */
  private List<WriteRecord> sources() {
    return earlier.stream()
        .filter(write -> write.stands() && write.state == WriteState.DONE)
        .filter(
            write ->
                write.recordTimes().overlaps(exposed)
                    || (write.withdraws && write.touches(RowScope.of(exposed))))
        .sorted(Comparator.comparingLong(write -> -write.timestamp))
        .collect(toList());
  }

  /** Returns whether the build has not looked among all the loads that it should. */
  boolean review(Returns found) {
    int known = sources().size();
    exposed = exposed.hull(found.exposed);
    return sources().size() > known;
  }

  void addTo(Comparison comparison) throws IOException {
    comparison.takesChangesBack = options.allows(Allow.POSSIBLE_REPEATS);
    // A list misleads without what later loads have withdrawn from it.
    boolean isCurrent = true;
    for (WriteRecord load : sources()) {
      comparison.lookAmong(load, isCurrent ? lists.of(load).orElse(null) : null);
      if (load.withdraws) {
        Optional<RowFiles> withdrawn = lists.clearsOf(load);
        withdrawn.ifPresent(clears -> comparison.forgetWithdrawn(load.timestamp, clears));
        isCurrent &= withdrawn.isPresent();
      }
    }
  }

  @Nullable SaltloadException whyHeld(FileChange file, Returns found) {
    String name = file.history.file.shownName();
    Returns.Example deleted = found.deleted.get(file.number);
    boolean hasOnlyGrown = file.hasOriginal() && !found.edited.contains(file.number);
    if (deleted != null && !hasOnlyGrown && !options.allows(Allow.KNOWN_RECORDS)) {
      return badData(
          "%s repeats records that %s has removed, the first at %s. To leave them deleted and load"
              + " the rest, pass %s. To have them back, load each file that you have delivered"
              + " again whole, over any corrections of its rows: run load with the same options but"
              + " --only-new=false --force --input %s",
          name,
          idOf(deleted),
          Instant.ofEpochMilli(deleted.millis),
          Allow.KNOWN_RECORDS.option(),
          Printable.forShell(name));
    }
    Returns.Example outdated = found.outdated.get(file.number);
    if (outdated != null && !options.allows(Allow.KNOWN_RECORDS)) {
      return badData(
          "%s repeats records that load %s has changed since, the first at %s. To keep the later"
              + " values and load the rest, pass %s. If the values have changed back, pass %s",
          name,
          idOf(outdated),
          Instant.ofEpochMilli(outdated.millis),
          Allow.KNOWN_RECORDS.option(),
          Allow.POSSIBLE_REPEATS.option());
    }
    Returns.Example doubtful = found.doubtful.get(file.number);
    return doubtful == null || options.allows(Allow.POSSIBLE_REPEATS)
        ? null
        : badData(
            "%s would change rows that %s has corrected or deleted, such as one at %s. Whether its"
                + " records are new or come again cannot be told, as where a list of records is"
                + " gone after clean. To load them over that write, pass %s. To keep its rows as"
                + " they are, take those records out of the file",
            name,
            idOf(doubtful),
            Instant.ofEpochMilli(doubtful.millis),
            Allow.POSSIBLE_REPEATS.option());
  }

  private String idOf(Returns.Example record) {
    return history.at(record.write).orElseThrow().id;
  }
}

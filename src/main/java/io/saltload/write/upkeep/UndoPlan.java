package io.saltload.write.upkeep;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.ledger.History;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.ScanJobs;
import io.saltload.retract.Clashes;
import io.saltload.retract.Footprint;
import io.saltload.retract.Restoration;
import io.saltload.retract.SavedCells;
import io.saltload.write.Advice;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to undo one write that has changed rows. Making one refuses what cannot be undone.
 */
final class UndoPlan {
  final Restoration.Target target;

  private final TableWork work;
  private final LoadRecord write;
  private final Footprint footprint;

  /** The rivals that have been found not to have touched its cells. */
  private final Set<Long> harmless = new HashSet<>();

  UndoPlan(TableWork work, LedgerEntry entry) throws IOException {
    this.work = work;
    write = entry.record;
    Optional<String> never = History.whyNoUndo(write);
    if (never.isPresent()) {
      throw refusal(never.get());
    }
    LoadDigest written = entry.digest().orElse(null);
    if (written != null && !written.hasReceipts(work.cluster.conf)) {
      throw refusal("its receipts are gone from " + SourceFile.shown(written.receipts()));
    }
    SavedCells saved = null;
    if (write.savedFolder().isPresent()) {
      Path folder = write.savedFolder().orElseThrow();
      saved =
          SavedCells.in(work.cluster.conf, folder)
              .orElseThrow(
                  () -> refusal("its saved cells are gone from " + SourceFile.shown(folder)));
      if (!saved.idColumns.equals(SavedCells.idColumnsOf(work.layout))) {
        throw refusal("the table has other id columns by now");
      }
    }
    footprint = new Footprint(written, saved);
    ColumnTypes types = work.layout.cells().types();
    target =
        new Restoration.Target(
            footprint,
            write.timestamp,
            !write.hasReached(WriteState.VERIFIED),
            work.ledger.history().writes.stream()
                .filter(other -> other.kind == WriteKind.UNDO)
                .map(undo -> undo.timestamp)
                .collect(toSet()),
            saved == null ? types : ColumnTypes.parse(saved.types),
            types);
  }

  SaltloadException refusal(String why) {
    return badOptions(
        "Cannot undo %s: %s. No row was changed; to mend its rows, use load --replace or delete",
        write.id, why);
  }

  /**
   * Refuses an undo that has not begun, while other writes are in its way. Asked again, it looks
   * only at new ones.
   */
  void requireUnopposed(ScanJobs scans) throws IOException {
    History history = work.ledger.history();
    if (history.at(write.timestamp).orElseThrow().undone) {
      return;
    }
    List<LoadRecord> rivals =
        history.rivalsOf(write).stream()
            .filter(rival -> !harmless.contains(rival.timestamp))
            .collect(toList());
    List<Clashes.Rival> doubtful = new ArrayList<>();
    Set<Long> clashing = new HashSet<>();
    for (LoadRecord rival : rivals) {
      if (write.removes != null && rival.timestamp < write.timestamp) {
        // Its rows may have been deleted without being saved.
        clashing.add(rival.timestamp);
      } else {
        LoadRecord shape =
            rival.kind == WriteKind.UNDO ? history.at(rival.undoes).orElseThrow() : rival;
        doubtful.add(
            new Clashes.Rival(rival.timestamp, cellsOf(shape), shape.extent().orElseThrow()));
      }
    }
    clashing.addAll(Clashes.find(scans, footprint, doubtful));
    rivals.forEach(rival -> harmless.add(rival.timestamp));
    rivals.removeIf(rival -> !clashing.contains(rival.timestamp));
    Collections.reverse(rivals);
    refuseFor(rivals, history);
  }

  private @Nullable LoadDigest cellsOf(LoadRecord other) throws IOException {
    LoadDigest digest = other.removes != null ? null : work.ledger.entryOf(other).detail().digest;
    return digest != null && digest.hasReceipts(work.cluster.conf) ? digest : null;
  }

  private void refuseFor(List<LoadRecord> rivals, History history) {
    List<String> later = idsOf(rivals, rival -> rival.timestamp > write.timestamp);
    if (!later.isEmpty()) {
      throw badOptions(
          "Cannot undo %s, as later writes have touched its cells: %s. No row was changed; undo"
              + " those first, in this order",
          write.id, Advice.named(later));
    }
    List<String> unfinished = idsOf(rivals, rival -> !history.isFinished(rival));
    if (!unfinished.isEmpty()) {
      throw badOptions(
          "Cannot undo %s, as earlier writes among its rows are unfinished: %s. No row was changed;"
              + " undo those first if they have changed no row yet, and otherwise mend the rows"
              + " with load --replace or delete",
          write.id, Advice.named(unfinished));
    }
    if (!rivals.isEmpty()) {
      throw refusal(
          "the earlier write(s) "
              + Advice.named(idsOf(rivals, rival -> true))
              + " finished only after it had begun, so their cells were not saved");
    }
  }

  private static List<String> idsOf(List<LoadRecord> writes, Predicate<LoadRecord> test) {
    return writes.stream().filter(test).map(write -> write.id).collect(toList());
  }
}

package io.saltload.write.undo;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.TableJobs;
import io.saltload.write.Advice;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Refuses an undo while other writes are in its way. Asked again, it looks only at new ones. */
final class Rivals {
  private final TableWork table;

  /** The timestamps of those that have been found not to have touched the target's cells. */
  private final Set<Long> harmless = new HashSet<>();

  Rivals(TableWork table) {
    this.table = table;
  }

  static SaltloadException refusal(WriteRecord target, @Nullable String why) {
    return badOptions(
        "Cannot undo %s: %s. No row was changed; to mend its rows, use load --replace or delete",
        target.id, why);
  }

  void requireNone(WriteRecord target, Footprint footprint, TableJobs jobs) throws IOException {
    History history = table.ledger.history();
    List<WriteRecord> rivals =
        history.rivalsOf(target).stream()
            .filter(rival -> !harmless.contains(rival.timestamp))
            .collect(toList());
    List<ClashJob.Rival> doubtful = new ArrayList<>();
    Set<Long> clashing = new HashSet<>();
    for (WriteRecord rival : rivals) {
      if ((target.clears != null || target.clearsCells) && rival.timestamp < target.timestamp) {
        // Its rows may have been cleared without being saved.
        clashing.add(rival.timestamp);
      } else {
        WriteRecord shape =
            rival.kind == WriteKind.UNDO ? history.at(rival.undoes).orElseThrow() : rival;
        RowFiles receipts = receiptsOf(shape);
        doubtful.add(
            new ClashJob.Rival(
                rival.timestamp,
                receipts,
                receipts == null ? RowFiles.NONE : RowFiles.clearsOf(shape, table.ledger),
                shape.extent().orElseThrow()));
      }
    }
    if (!doubtful.isEmpty()) {
      clashing.addAll(
          jobs.run("find later writes", new ClashJob(footprint, doubtful), footprint.tasks(jobs))
              .timestamps);
    }
    rivals.stream()
        .filter(rival -> !clashing.contains(rival.timestamp))
        .forEach(rival -> harmless.add(rival.timestamp));
    rivals.removeIf(rival -> !clashing.contains(rival.timestamp));
    Collections.reverse(rivals);
    refuseFor(target, rivals, history);
  }

  private @Nullable RowFiles receiptsOf(WriteRecord other) throws IOException {
    RowFiles receipts =
        other.clears != null
            ? null
            : RowFiles.receiptsOf(other, table.ledger.digestOf(other).orElseThrow());
    return receipts != null && receipts.areThere(table.cluster.conf()) ? receipts : null;
  }

  private static void refuseFor(WriteRecord target, List<WriteRecord> rivals, History history) {
    List<String> later = idsOf(rivals, rival -> rival.timestamp > target.timestamp);
    if (!later.isEmpty()) {
      throw badOptions(
          "Cannot undo %s, as later writes have touched its cells: %s. No row was changed; undo"
              + " those first, in this order",
          target.id, Advice.named(later));
    }
    List<String> unfinished = idsOf(rivals, rival -> !history.isFinished(rival));
    if (!unfinished.isEmpty()) {
      throw badOptions(
          "Cannot undo %s, as earlier writes among its rows are unfinished: %s. No row was changed;"
              + " undo those first if they have changed no row yet, and otherwise mend the rows"
              + " with load --replace or delete",
          target.id, Advice.named(unfinished));
    }
    if (!rivals.isEmpty()) {
      throw refusal(
          target,
          "the earlier write(s) "
              + Advice.named(idsOf(rivals, rival -> true))
              + " finished only after it had begun, so their cells were not saved");
    }
  }

  private static List<String> idsOf(List<WriteRecord> writes, Predicate<WriteRecord> test) {
    return writes.stream().filter(test).map(write -> write.id).collect(toList());
  }
}

package io.saltload.write.undo;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Verdict;
import io.saltload.write.Change;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.UpkeepOptions;
import io.saltload.write.WriteDriver;
import java.io.IOException;
import java.util.List;

/** The undo command. */
public final class Undo {
  private final TableWork table;
  private final UpkeepOptions options;
  private final Change.Figures figures;

  private Undo(TableWork table, UpkeepOptions options, Change.Figures figures) {
    this.table = table;
    this.options = options;
    this.figures = figures;
  }

  public static Change run(Cluster cluster, UpkeepOptions options, Progress progress) {
    Steps steps = new Steps(progress);
    Change.Figures figures = new Change.Figures();
    figures.loadId = options.loadId;
    Status status =
        steps.attempt(
            () -> {
              new Undo(
                      TableWork.open(cluster, options.table, options.workDir, steps),
                      options,
                      figures)
                  .undo();
              return options.dryRun ? Status.DRY_RUN : Status.UNDONE;
            });
    return new Change(options.table.name, WriteKind.UNDO, status, steps, figures);
  }

  private void undo() throws IOException {
    History history = table.ledger.history();
    // A load may have taken up the name of one whose undo is unfinished.
    WriteRecord target =
        table.ledger.namesakes(options.loadId).stream()
            .filter(write -> write.undone && !history.isFinished(write))
            .findFirst()
            .orElse(table.ledger.require(options.loadId));
    boolean wasUndone = !target.isInForce() && history.isFinished(target);
    if (wasUndone) {
      table.steps.warn(
          options.loadId
              + (target.undone ? " was undone before" : " failed")
              + ", so nothing changed"
              + earlierNamesake());
    }
    if (!target.hasReached(WriteState.COMMITTING)
        && (options.dryRun ? !history.hasBegun(target) : table.cancel(target))) {
      figures.verified = !options.dryRun;
      return;
    }
    if (target.kind == WriteKind.UNDO) {
      throw badOptions(
          "Cannot undo %s: it is an undo. To repeat the write that it took back, run that one's"
              + " command again",
          options.loadId);
    }
    UndoWrite write = new UndoWrite(table, table.ledger.reread(target), options.safeguards);
    if (!options.dryRun) {
      WriteDriver driver = new WriteDriver(table, write, options.safeguards.savingNothing());
      driver.run(WriteState.DONE);
      figures.verified = driver.verdict().filter(Verdict::holds).isPresent();
      figures.restored = wasUndone ? 0 : driver.record().restored;
      figures.removed = wasUndone ? 0 : driver.record().removed;
    } else if (!wasUndone) {
      WriteRecord rehearsed = table.steps.call("plan", write::rehearse);
      figures.restored = rehearsed.restored;
      figures.removed = rehearsed.removed;
    }
  }

  private String earlierNamesake() throws IOException {
    List<WriteRecord> all = table.ledger.generations(options.loadId);
    for (int i = all.size() - 1; i >= 0; i--) {
      if (all.get(i).isInForce() && all.get(i).id.equals(options.loadId)) {
        return ". An earlier write of that name stands; to undo it, pass --load-id "
            + options.loadId
            + "~"
            + (i + 1);
      }
    }
    return "";
  }
}

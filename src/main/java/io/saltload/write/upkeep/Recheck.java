package io.saltload.write.upkeep;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.ledger.History;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import io.saltload.proof.ScanJobs;
import io.saltload.retract.Retraction;
import io.saltload.write.TableWork;
import java.io.IOException;

/** Proves a finished delete or undo again, for the verify command. */
public final class Recheck {
  private Recheck() {}

  /** Throws a mismatch unless the table is as the write left it, or as later ones have. */
  public static void run(TableWork work, ScanJobs scans, LoadRecord write) throws IOException {
    if (write.state != WriteState.DONE) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH, "%s is not finished; run its command again", write.id);
    }
    if (write.kind == WriteKind.DELETE) {
      Deletion.prove(write, new Retraction(scans, work.layout.keys()));
      return;
    }
    History history = work.ledger.history();
    LoadRecord target = history.at(write.undoes).orElseThrow();
    if (target.cleaned || history.hasLaterUndo(write)) {
      throw badOptions(
          "%s was proved when it ran, and cannot be again: %s",
          write.id,
          target.cleaned
              ? "clean has removed its saved cells"
              : "a later undo has changed its rows");
    }
    Undo.prove(work, scans, new UndoPlan(work, work.ledger.entryOf(target)).target, write);
  }
}

package io.saltload.write.upkeep;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.input.record.Names;
import io.saltload.internal.layout.RowScope;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import io.saltload.ledger.History;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import io.saltload.proof.ScanJobs;
import io.saltload.retract.Restoration;
import io.saltload.retract.Retraction;
import io.saltload.write.ProofStep;
import io.saltload.write.SaveStep;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The undo command. It records itself, looks once more for writes in its way, and only then marks
 * its target. A load looks for undos after it has recorded its build, so one always sees the other.
 */
public final class Undo {
  private final TableWork work;
  private final UpkeepOptions options;
  private final Change.Figures figures;

  private Undo(TableWork work, UpkeepOptions options, Change.Figures figures) {
    this.work = work;
    this.options = options;
    this.figures = figures;
  }

  public static Change run(HBaseCluster cluster, UpkeepOptions options, Progress progress) {
    Steps steps = new Steps(progress);
    Change.Figures figures = new Change.Figures();
    figures.loadId = options.loadId;
    return Change.of(
        options.table.name,
        WriteKind.UNDO,
        steps,
        figures,
        () -> {
          TableWork work = TableWork.open(cluster, options.table, options.workDir, steps);
          work.folders.withScratch(
              scratch -> new Undo(work, options, figures).undo(work.scans(scratch)));
          return options.dryRun ? Status.DRY_RUN : Status.UNDONE;
        });
  }

  /** Returns whether there were rows to look at. */
  private boolean undo(ScanJobs scans) throws IOException {
    History history = work.ledger.history();
    // A load may have taken up the name of one whose undo is unfinished.
    LedgerEntry found =
        work.ledger.namesakes(options.loadId).stream()
            .filter(entry -> entry.record.undone && !history.isFinished(entry.record))
            .findFirst()
            .orElse(work.ledger.require(options.loadId));
    if (found.record.kind == WriteKind.UNDO) {
      throw badOptions(
          "Cannot undo %s: it is an undo. To repeat the write that it took back, run that one's"
              + " command again",
          options.loadId);
    }
    if (found.record.undone && work.ledger.history().isFinished(found.record)) {
      work.steps.warn(
          options.loadId + " was undone before, so nothing changed" + earlierNamesake());
      return false;
    }
    if (!found.record.hasReached(WriteState.COMMITTING) && (options.dryRun || work.cancel(found))) {
      return false;
    }
    try {
      takeBack(scans, work.ledger.reread(found));
      return true;
    } catch (SaltloadException failure) {
      // A refused undo leaves the order of writes. Once its target is marked, it is past refusing.
      Optional<LedgerEntry> begun = earlierRun(found.record);
      if (begun.isPresent() && !options.dryRun && !work.ledger.reread(found).record.undone) {
        work.cancel(begun.get());
      }
      throw failure;
    }
  }

  private String earlierNamesake() throws IOException {
    List<LedgerEntry> all = work.ledger.generations(options.loadId);
    for (int i = all.size() - 1; i >= 0; i--) {
      if (!all.get(i).record.undone && all.get(i).record.id.equals(options.loadId)) {
        return ". An earlier write of that name stands; to undo it, pass --load-id "
            + options.loadId
            + "~"
            + (i + 1);
      }
    }
    return "";
  }

  private void takeBack(ScanJobs scans, LedgerEntry target) throws IOException {
    UndoPlan plan = new UndoPlan(work, target);
    Optional<LedgerEntry> resumed =
        earlierRun(target.record).filter(run -> run.record.hasReached(WriteState.COMMITTING));
    if (resumed.isEmpty() || options.dryRun) {
      work.steps.run(
          "plan",
          () ->
              count(
                  scans,
                  plan,
                  resumed.map(run -> run.record.timestamp).orElse(SaveStep.NOT_YET_PLANNED)));
    }
    if (!options.dryRun) {
      LedgerEntry undo =
          resumed.isPresent()
              ? resumed.get()
              : work.steps.call("record", () -> record(scans, plan, target));
      figures.restored = undo.record.restored;
      figures.removed = undo.record.removed;
      restore(scans, work.ledger.reread(target), undo);
    }
  }

  private static String nameFor(LoadRecord target) {
    return "undo-" + target.timestamp;
  }

  private Optional<LedgerEntry> earlierRun(LoadRecord target) throws IOException {
    return work.ledger.generations(nameFor(target)).stream()
        .filter(run -> !run.record.undone)
        .findFirst();
  }

  private void count(ScanJobs scans, UndoPlan plan, long timestamp) throws IOException {
    plan.requireUnopposed(scans);
    Restoration.Difference difference =
        Restoration.compare(scans, plan.target, timestamp, List.of());
    if (!difference.retyped.isEmpty()) {
      throw plan.refusal(
          "the type of "
              + Names.show(List.copyOf(difference.retyped))
              + " has changed since its cells were saved");
    }
    figures.restored = difference.restored;
    figures.removed = difference.removed;
    if (difference.kept > 0) {
      work.steps.warn(
          String.format(
              Locale.ROOT,
              "%,d cell(s) that other clients have put since stay as they are",
              difference.kept));
    }
  }

  private LedgerEntry record(ScanJobs scans, UndoPlan plan, LedgerEntry target) throws IOException {
    String name = nameFor(target.record);
    LoadRecord.Builder fields = new LoadRecord.Builder();
    fields.kind = WriteKind.UNDO;
    fields.id = name;
    fields.undoes = target.record.timestamp;
    fields.span = target.record.extent().orElseThrow().window();
    int cancelled =
        (int) work.ledger.generations(name).stream().filter(run -> run.record.undone).count();
    LedgerEntry undo = work.ledger.begin(name, cancelled, fields.build());
    for (LedgerEntry now = work.ledger.reread(target);
        !now.record.undone;
        now = work.ledger.reread(now)) {
      plan.requireUnopposed(scans);
      if (now.record.cleaned) {

        throw plan.refusal(History.whyNoUndo(now.record).orElseThrow());
      }
      work.ledger.tryChange(now, record -> record.undone = true, null);
    }
    return work.ledger.advance(
        undo,
        WriteState.COMMITTING,
        record -> {
          record.restored = figures.restored;
          record.removed = figures.removed;
        },
        null);
  }

  /** Plans afresh, as the target's own driver may have built again until it was marked. */
  private void restore(ScanJobs scans, LedgerEntry marked, LedgerEntry undo) throws IOException {
    work.dropHFiles(marked);
    Restoration.Target target = new UndoPlan(work, marked).target;
    long timestamp = undo.record.timestamp;
    work.steps.run("restore", () -> Restoration.apply(scans, target, timestamp));
    List<RowScope> withdrawn = work.ledger.history().withdrawals(undo.record);
    if (!withdrawn.isEmpty()) {
      work.steps.run(
          "retract",
          () -> new Retraction(scans, work.layout.keys()).withdraw(withdrawn, timestamp));
    }
    work.steps.run("verify", () -> prove(work, scans, target, undo.record));
    work.finish(undo, true);
  }

  static void prove(TableWork work, ScanJobs scans, Restoration.Target target, LoadRecord undo)
      throws IOException {
    long differing =
        ProofStep.untilSettled(
            work.ledger,
            undo,
            withdrawn -> {
              Restoration.Difference left =
                  Restoration.compare(scans, target, undo.timestamp, withdrawn);
              return left.restored + left.removed;
            },
            rows -> rows == 0);
    if (differing > 0) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "%,d row(s) are not as %s should have left them. If it is unfinished, run the same undo"
              + " again; otherwise look for a client that has deleted them",
          differing,
          undo.id);
    }
  }
}

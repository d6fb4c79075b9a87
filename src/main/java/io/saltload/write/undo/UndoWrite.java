package io.saltload.write.undo;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.record.Allow;
import io.saltload.input.record.Names;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.DamageException;
import io.saltload.proof.receipt.Lifetimes;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.TableJobs;
import io.saltload.write.Safeguards;
import io.saltload.write.Saving;
import io.saltload.write.StoredTypes;
import io.saltload.write.TableWork;
import io.saltload.write.Write;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A write that puts its target's saved cells back, and clears those that the target put. HBase
 * cannot lift a delete marker, so they return at the undo's own timestamp.
 */
public final class UndoWrite implements Write {
  private final TableWork table;
  private final String name;
  private final Rivals rivals;
  private final Safeguards safeguards;
  private WriteRecord target;
  private RestorePlanJob.@Nullable Report planned;

  /** The target has begun to change rows. */
  public UndoWrite(TableWork table, WriteRecord target, Safeguards safeguards) {
    this.safeguards = safeguards;
    this.table = table;
    this.target = target;
    name = "undo-" + target.timestamp;
    rivals = new Rivals(table);
  }

  /** An undo that can be refused at once leaves no record. */
  @Override
  public WriteRecord plan() throws IOException {
    List<WriteRecord> generations = table.ledger.generations(name);
    Optional<WriteRecord> earlier = generations.stream().filter(WriteRecord::isInForce).findFirst();
    if (earlier.isPresent()) {
      return earlier.get();
    }
    table.folders.withScratch(scratch -> requireUndoable(table.jobs(scratch)));
    WriteRecord plan = newRecord();
    plan.id = Ledger.nextId(name, generations);
    return table.ledger.begin(name, generations.size(), plan);
  }

  private WriteRecord newRecord() {
    WriteRecord plan = new WriteRecord();
    plan.kind = WriteKind.UNDO;
    plan.undoes = target.timestamp;
    plan.span = target.extent().orElseThrow().window();
    return plan;
  }

  /** Stages in a scratch folder, and returns the record that the undo would have. */
  WriteRecord rehearse() throws IOException {
    WriteRecord plan = newRecord();
    plan.timestamp = table.ledger.timestampOfRehearsal();
    return table.folders.withScratch(
        scratch -> {
          WriteDigest staged = stage(plan, table.jobs(scratch), new Path(scratch, "attempt"));
          describe(plan);
          new Saving(table, table.jobs(scratch), plan, staged).requireNoFutureCell();
          return plan;
        });
  }

  @Override
  public Optional<WriteDigest> stage(WriteRecord record, Path attempt) throws IOException {
    return Optional.of(stage(record, table.jobs(record), attempt));
  }

  /** Reads every receipt and saved cell, so that damage shows before a row changes. */
  private WriteDigest stage(WriteRecord record, TableJobs jobs, Path attempt) throws IOException {
    Footprint footprint = requireUndoable(jobs);
    Path folder = new Path(attempt, "1");
    RestorePlanJob.Report report;
    try {
      table.proof(jobs).requireWholeReceipts(target);
      report =
          jobs.run(
              "plan undo",
              new RestorePlanJob(table, target, record.timestamp, footprint),
              footprint.tasks(jobs),
              WriteDigest.receiptsIn(folder));
      footprint.written.requireCount(report.cellsInReceipts);
      footprint.saved.requireCount(report.savedCells);
    } catch (DamageException e) {
      throw Rivals.refusal(target, e.getMessage());
    }
    if (!report.retyped.isEmpty()) {
      throw Rivals.refusal(
          target,
          "the type of "
              + Names.show(List.copyOf(report.retyped))
              + " has changed since its cells were saved");
    }
    if (report.kept > 0) {
      table.steps.warn(
          String.format(
              Locale.ROOT,
              "%,d cell(s) that other clients have put since stay as they are",
              report.kept));
    }
    report.droppedFamilies.forEach(
        family ->
            table.steps.warn(
                "The family " + family + " has been dropped, so its cells are not put back"));
    planned = report;
    return new WriteDigest(folder, report.tally.buckets, footprint.parts());
  }

  private Footprint requireUndoable(TableJobs jobs) throws IOException {
    target = table.ledger.reread(target);
    Optional<String> never = History.whyNoUndo(target);
    if (never.isPresent()) {
      throw Rivals.refusal(target, never.get());
    }
    if (!target.undone
        && target.savedFolder().isPresent()
        && !safeguards.allows(Allow.NO_LABELS)
        && table.cluster.hasLabels()) {
      throw badOptions(
          "Cannot undo %s: its saved cells would return without any visibility labels that they"
              + " had, which no client can read. No row was changed; pass %s if they had none",
          target.id, Allow.NO_LABELS.option());
    }
    try {
      Footprint footprint = new Footprint(table, target);
      // Once the target is marked, later writes have had to reckon with this undo.
      if (!target.undone) {
        rivals.requireNone(target, footprint, jobs);
      }
      return footprint;
    } catch (DamageException e) {
      throw Rivals.refusal(target, e.getMessage());
    }
  }

  /** The figures are those from before any row changed. */
  @Override
  public void describe(WriteRecord record) {
    if (planned != null && !record.hasReached(WriteState.COMMITTING)) {
      record.restored = planned.restored;
      record.removed = planned.removed;
    }
  }

  /** Marks the target, which stops its own driver. */
  @Override
  public void confirm(WriteRecord record, WriteDigest staged) throws IOException {
    requireUndoable(table.jobs(record));
    table.ledger.changeIf(target, now -> !now.undone && !now.cleaned, now -> now.undone = true);
    target = table.ledger.reread(target);
    if (!target.undone) {
      throw Rivals.refusal(target, History.whyNoUndo(target).orElseThrow());
    }
    table.dropHFiles(target);
  }

  @Override
  public Set<Path> put(WriteRecord record, WriteDigest staged) throws IOException {
    TableJobs jobs = table.jobs(record);
    RestoreJob job =
        new RestoreJob(
            RowFiles.receiptsOf(record, staged),
            record.timestamp,
            new Lifetimes(table.descriptor, List.of()));
    jobs.run("restore", job, jobs.byParts(staged.partitions, staged.ranges()));
    return Set.of();
  }

  @Override
  public void conclude() throws IOException {
    StoredTypes.dropOrphans(table);
  }
}

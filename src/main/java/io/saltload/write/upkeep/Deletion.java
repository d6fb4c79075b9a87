package io.saltload.write.upkeep;

import static java.util.Objects.requireNonNull;

import io.saltload.SaltloadException;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import io.saltload.retract.Loss;
import io.saltload.retract.Retraction;
import io.saltload.write.SaveStep;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.options.IdValues;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** The delete command: plan, save, delete, prove. Every step is safe to repeat. */
public final class Deletion {
  private static final int NAME_DIGITS = 12;

  private final TableWork work;
  private final UpkeepOptions options;
  private final SaveStep saver;
  private final Change.Figures figures;

  private Deletion(TableWork work, UpkeepOptions options, Change.Figures figures) {
    this.work = work;
    this.options = options;
    this.figures = figures;
    saver = new SaveStep(work, options.safeguards);
  }

  public static Change run(HBaseCluster cluster, UpkeepOptions options, Progress progress) {
    Steps steps = new Steps(progress);
    Change.Figures figures = new Change.Figures();
    return Change.of(
        options.table.name,
        WriteKind.DELETE,
        steps,
        figures,
        () -> {
          TableWork work = TableWork.open(cluster, options.table, options.workDir, steps);
          // Nothing is deleted from a table that may not be salted at all, unless its buckets are
          // stated.
          TableLayout.of(work.descriptor, options.table.buckets, List.of());
          Deletion deletion = new Deletion(work, options, figures);
          return options.dryRun ? deletion.tryDry() : deletion.delete();
        });
  }

  private Status tryDry() throws IOException {
    RowScope scope = scope();
    return work.folders.withScratch(
        scratch -> {
          Loss loss = work.steps.call("count", () -> saver.count(work.scans(scratch), null, scope));
          figures.removed = loss.removed;
          saver.requireAllowed(work.scans(scratch), loss, scope);
          return Status.DRY_RUN;
        });
  }

  private Status delete() throws IOException {
    LedgerEntry planned = work.steps.call("plan", this::plan);
    figures.loadId = planned.record.id;
    LedgerEntry entry =
        planned.record.hasReached(WriteState.REPLACING)
            ? planned
            : work.steps.call("save", () -> save(planned));
    LoadRecord write = entry.record;
    RowScope scope = requireNonNull(write.removes);
    figures.removed = write.removed;
    figures.saved = write.savedFolder().map(SourceFile::shown).orElse(null);
    work.steps.run("delete", () -> work.retraction(write).remove(scope, write.timestamp));
    work.steps.run("verify", () -> prove(write, work.retraction(write)));
    work.finish(entry, true);

    return Status.DELETED;
  }

  private RowScope scope() throws IOException {
    List<List<String>> ids = IdValues.asIds(options.idValues, work.layout, options.table.name);
    Duration age = options.olderThan;
    return new RowScope(
        age == null
            ? options.window
            : new TimeWindow(options.window.from(), work.ledger.now() - age.toMillis()),
        ids);
  }

  /** Takes up this command's unfinished delete, with its scope and timestamp, or begins another. */
  private LedgerEntry plan() throws IOException {
    String hash =
        DigestUtils.sha256Hex(
            Json.write(
                List.of(
                    options.window.from(),
                    options.window.to(),
                    options.idValues,
                    options.olderThan == null ? -1 : options.olderThan.toMillis())));
    String name = "delete-" + hash.substring(0, NAME_DIGITS);
    List<LedgerEntry> generations = work.ledger.generations(name);
    if (!generations.isEmpty()) {
      LedgerEntry last = generations.get(generations.size() - 1);
      if (last.record.state != WriteState.DONE && !last.record.undone) {
        work.steps.warn(
            "Finishing "
                + last.record.id
                + ", which was planned at "
                + Instant.ofEpochMilli(last.record.timestamp)
                + ". Rows written since stay; to delete those too, run the command once more");
        return last;
      }
    }
    LoadRecord.Builder plan = new LoadRecord.Builder();
    plan.kind = WriteKind.DELETE;
    plan.id = generations.isEmpty() ? name : name + "~" + (generations.size() + 1);
    plan.hash = hash;
    plan.removes = scope();
    // Its rows are known from the start, as a load's are once it is built.
    plan.state = WriteState.BUILT;
    return work.ledger.begin(name, generations.size(), plan.build());
  }

  /** Of two drivers' savings only the first counts, which was taken before either deleted. */
  private LedgerEntry save(LedgerEntry planned) throws IOException {
    SaveStep.Saved saved = saver.run(planned, null);
    return work.ledger.advance(
        work.ledger.reread(planned),
        WriteState.REPLACING,
        record -> {
          record.removed = saved.loss.removed;
          record.savings = saved.savings;
        },
        null);
  }

  static void prove(LoadRecord write, Retraction retraction) throws IOException {
    long left = retraction.countOlder(requireNonNull(write.removes), write.timestamp);
    if (left > 0) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "The table still holds %,d row(s) from before %s; finish the writes that status shows as"
              + " unfinished, and run the delete again",
          left,
          write.id);
    }
  }
}

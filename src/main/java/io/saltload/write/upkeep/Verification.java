package io.saltload.write.upkeep;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import io.saltload.proof.FullProof;
import io.saltload.proof.RowCount;
import io.saltload.proof.ScanJobs;
import io.saltload.proof.Spread;
import io.saltload.proof.Verdict;
import io.saltload.retract.Retraction;
import io.saltload.write.Advice;
import io.saltload.write.Ending;
import io.saltload.write.Outcome;
import io.saltload.write.ProofStep;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.options.TableOptions;
import io.saltload.write.plan.WorkDir;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** The verify command: counts a table's rows by region, or proves one load again. */
public final class Verification extends Outcome {
  public final @Nullable String loadId;
  public final long misplaced;
  public final long superseded;

  private Verification(
      TableName table,
      @Nullable String loadId,
      Ending ending,
      Steps steps,
      @Nullable Verdict verdict) {
    super(table, ending, steps, verdict == null ? Spread.NONE : verdict.spread());
    this.loadId = loadId;
    misplaced = verdict == null ? 0 : verdict.findings.misplaced;
    superseded = verdict == null ? 0 : verdict.findings.superseded;
  }

  public static Verification run(
      HBaseCluster cluster,
      TableOptions table,
      @Nullable String loadId,
      @Nullable String workDir,
      Progress progress) {
    Steps steps = new Steps(progress);
    try {
      TableDescriptor descriptor = TableAdmin.require(cluster.connection, table.name);
      TableLayout layout =
          table.buckets == null
              ? TableLayout.storedIn(descriptor).orElse(null)
              : TableLayout.of(descriptor, table.buckets, List.of());
      KeyLayout keys =
          layout != null ? layout.keys() : new KeyLayout(KeyLayout.MAX_BUCKETS, List.of());

      Verdict verdict =
          new WorkDir(cluster.conf, workDir, table.name)
              .withScratch(
                  scratch -> {
                    ScanJobs scans =
                        new ScanJobs(cluster, table.name, keys.format(), scratch, progress);
                    return steps.call(
                        "verify",
                        () ->
                            loadId == null
                                ? RowCount.of(scans, layout)
                                : prove(
                                    TableWork.open(cluster, table, workDir, steps), scans, loadId));
                  });
      Ending ending =
          verdict.mismatch != null
              ? Ending.by(
                  new SaltloadException(SaltloadException.Kind.MISMATCH, "%s", verdict.mismatch))
              : Ending.as(loadId == null ? Status.COUNTED : Status.VERIFIED);
      return new Verification(table.name, loadId, ending, steps, verdict);
    } catch (IOException | RuntimeException e) {
      return new Verification(table.name, loadId, Ending.by(e), steps, null);
    }
  }

  private static Verdict prove(TableWork work, ScanJobs scans, String loadId) throws IOException {
    Ledger ledger = work.ledger;
    LedgerEntry entry = ledger.require(loadId);
    LoadRecord write = entry.record;
    if (write.undone) {
      throw badOptions(
          "%s has been undone or cancelled, so there is nothing to prove; status lists any undo of"
              + " it",
          loadId);
    }
    if (write.kind == WriteKind.DELETE || write.kind == WriteKind.UNDO) {
      Recheck.run(work, scans, write);
      return Verdict.ofNoRows(scans.regions());
    }
    if (write.state == WriteState.PLANNED) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "Load %s never finished its build, so none of it is in the table; run its command again",
          loadId);
    }
    Verdict verdict =
        ProofStep.run(new FullProof(scans), ledger, write, entry.detail().digest, Set.of());
    History history = ledger.history();
    String remedy =
        write.state == WriteState.DONE
            ? Advice.loadAgain(history, write)
            : "It is not finished; run its command again";
    if (verdict.mismatch != null) {
      return verdict.failing(
          "The table does not hold what the load wrote: " + verdict.mismatch + ". " + remedy);
    }
    if (verdict.findings.withdrawn > 0) {
      return verdict.failing(
          verdict.findings.withdrawn
              + " of its row(s) stand in a window that a later correction has replaced. Finish the"
              + " writes that status shows as unfinished, or else verify that correction");
    }
    long older =
        write.removes == null
            ? 0
            : new Retraction(scans, work.layout.keys()).countOlder(write.removes, write.timestamp);
    return older == 0
        ? verdict
        : verdict.failing(
            older
                + " row(s) in its window hold cells from before it. Finish the writes that status"
                + " shows as unfinished. If there are none: "
                + remedy);
  }
}

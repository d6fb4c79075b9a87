package io.saltload.write.upkeep;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Hidden;
import io.saltload.proof.RowCount;
import io.saltload.proof.Spread;
import io.saltload.proof.Verdict;
import io.saltload.proof.scan.TableJobs;
import io.saltload.write.Advice;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableOptions;
import io.saltload.write.TableWork;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** The verify command: counts a table's rows by region, or proves one write again. */
public final class Verification extends Outcome {
  public final @Nullable String loadId;
  public final Figures figures;

  /** What has been found. */
  public static final class Figures {
    Spread spread = Spread.NONE;
    public long misplaced;
    public Hidden hidden = Hidden.NONE;
  }

  private Verification(
      TableName table, @Nullable String loadId, Status status, Steps steps, Figures figures) {
    super(table, status, steps, figures.spread);
    this.loadId = loadId;
    this.figures = figures;
  }

  public static Verification run(
      Cluster cluster,
      TableOptions options,
      @Nullable String loadId,
      @Nullable String workDir,
      Progress progress) {
    Steps steps = new Steps(progress);
    Figures figures = new Figures();
    Status status =
        steps.attempt(
            () -> {
              TableWork table = TableWork.open(cluster, options, workDir, steps);
              return table.folders.withScratch(
                  scratch ->
                      steps.call(
                          "verify",
                          () ->
                              loadId == null
                                  ? count(table, table.jobs(scratch), options, figures)
                                  : prove(table, table.jobs(scratch), loadId, figures)));
            });
    return new Verification(options.name, loadId, status, steps, figures);
  }

  /** Only a stored layout makes a misplaced row a mismatch. */
  private static Status count(
      TableWork table, TableJobs jobs, TableOptions options, Figures figures) throws IOException {
    RowCount count =
        new RowCount(
            jobs, table.layout.isStored() || options.buckets != null ? table.layout.keys() : null);
    figures.spread = count.spread;
    figures.misplaced = count.misplaced;
    if (count.misplaced > 0 && table.layout.isStored()) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "%d row(s) do not have the salt that their key should have; get cannot find them. Look"
              + " for a writer that salts in another way",
          count.misplaced);
    }
    return Status.COUNTED;
  }

  private static Status prove(TableWork table, TableJobs jobs, String loadId, Figures figures)
      throws IOException {
    WriteRecord write = table.ledger.require(loadId);
    if (write.undone) {
      throw badOptions(
          "%s has been undone or cancelled, so there is nothing to prove; status lists any undo of"
              + " it",
          loadId);
    }
    if (!write.hasReached(WriteState.COMMITTING)) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "%s has changed no row. %s",
          loadId,
          write.error != null
              ? "It failed: " + write.error
              : "It is not finished; run its command again");
    }
    Verdict verdict = table.proof(jobs).of(write);
    figures.spread = verdict.spread;
    figures.hidden = verdict.hidden;
    if (verdict.fault == Verdict.Fault.UNDECIDED
        && write.kind == WriteKind.UNDO
        && write.state == WriteState.DONE) {
      throw badOptions("%s was proved when it ran, and cannot be again: %s", loadId, verdict.why);
    }
    if (!verdict.holds()) {
      throw Advice.notVerified(write, verdict, table.ledger.history());
    }
    return Status.VERIFIED;
  }
}

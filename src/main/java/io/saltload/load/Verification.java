package io.saltload.load;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.job.Progress;
import io.saltload.key.ByteText;
import io.saltload.table.TableLayout;
import io.saltload.table.Tables;
import io.saltload.verify.ScanJobs;
import io.saltload.verify.Verdict;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** The verify command: counts a table's rows by region, or proves one load again. */
public final class Verification extends Outcome {
  public @Nullable String loadId;
  public long misplaced;
  public long superseded;

  private Verification(TableName table) {
    super(table);
  }

  public static Verification run(
      Cluster cluster,
      TableOptions table,
      @Nullable String loadId,
      @Nullable String workDir,
      Progress progress) {
    Verification result = new Verification(table.name);
    result.loadId = loadId;
    try {
      TableDescriptor descriptor = Tables.require(cluster.connection, table.name);
      TableLayout layout =
          table.buckets == null
              ? TableLayout.storedIn(descriptor).orElse(null)
              : TableLayout.of(descriptor, table.buckets, List.of());
      Steps steps = new Steps(progress, result);
      result.accept(
          new WorkDir(cluster.conf, workDir, table.name)
              .withScratch(
                  scratch ->
                      steps.call(
                          "verify",
                          () -> {
                            ScanJobs scans =
                                new ScanJobs(
                                    cluster.conf,
                                    cluster.connection,
                                    table.name,
                                    scratch,
                                    progress);
                            return loadId == null
                                ? scans.count(layout)
                                : prove(
                                    scans,
                                    new Ledger(
                                        cluster.connection,
                                        table.name,
                                        TableLayout.idOf(descriptor)),
                                    loadId);
                          })));
    } catch (IOException | RuntimeException e) {
      result.fail(e);
    }
    return result;
  }

  private static Verdict prove(ScanJobs scans, Ledger ledger, String loadId) throws IOException {
    Ledger.Entry entry =
        ledger
            .byId(loadId)
            .orElseThrow(
                () ->
                    badOptions(
                        "The table has no load %s; status lists its loads",
                        ByteText.quote(loadId)));
    if (entry.record.state == LoadRecord.State.PLANNED) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "Load %s never finished its build, so none of it is in the table; run its command again",
          loadId);
    }
    return scans.prove(
        entry.detail().evidence,
        entry.record.timestamp,
        () -> ledger.replacedSince(entry.record.timestamp));
  }

  private void accept(Verdict verdict) {
    show(verdict);
    misplaced = verdict.findings.misplaced;
    superseded = verdict.findings.superseded;
    if (verdict.mismatch != null) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          loadId == null
              ? "%s; get cannot find them. Look for a writer that salts in another way"
              : "The table does not hold what the load wrote: %s. Run the load's command with"
                  + " --force to load it again",
          verdict.mismatch);
    }
    status = loadId == null ? "counted" : "verified";
  }
}

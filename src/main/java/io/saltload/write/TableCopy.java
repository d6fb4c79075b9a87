package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.build.BuildResult;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.HBaseCluster;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.proof.RangeProbe;
import io.saltload.write.options.LoadOptions;
import io.saltload.write.plan.LoadPlan;
import io.saltload.write.plan.Reading;
import io.saltload.write.upkeep.Undo;
import io.saltload.write.upkeep.UpkeepOptions;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;

/**
 * What a load from a table needs beyond one from files, since a table has no size or date that
 * shows a change.
 */
final class TableCopy {
  private TableCopy() {}

  /**
   * Builds the source once more, as only its cells can tell whether the finished load still stands
   * for it.
   */
  static boolean isOutdated(LoadPlan plan, LedgerEntry finished, Steps steps) throws IOException {
    if (plan.reading.isEmpty()) {
      return true;
    }
    Reading reading = plan.reading.get();
    BuildResult now =
        plan.work.withScratch(
            scratch ->
                steps.call(
                    "compare",
                    () ->
                        reading.build(
                                plan.target.descriptor,
                                reading.regions.plan(),
                                SaveStep.NOT_YET_PLANNED,
                                scratch,
                                steps)
                            .built));
    return !now.digest.hasSameCells(finished.detail().digest)
        || now.counts.rejected != finished.record.counts.rejected;
  }

  /** Makes the command a new write. */
  static void startAgain(
      LoadOptions options, LoadRecord earlier, List<String> laterWrites, Steps steps) {
    options.force = true;
    steps.warn(
        "The source has changed since load "
            + earlier.id
            + ", so this is a new write"
            + (laterWrites.isEmpty()
                ? ""
                : ", which overwrites the later writes " + Advice.named(laterWrites)));
  }

  /**
   * Takes back a load that has committed some of its rows, and whose source no longer has the rest.
   */
  static void abandon(HBaseCluster cluster, LoadOptions options, RecordedWrite write, Steps steps)
      throws IOException {
    startAgain(options, write.record(), write.laterWrites(), steps);
    UpkeepOptions undo = new UpkeepOptions(options.table);
    undo.workDir = options.workDir;
    undo.loadId = write.record().id;
    SaltloadException failure = Undo.run(cluster, undo, steps.progress).failure;
    if (failure != null && failure.kind() != SaltloadException.Kind.BAD_OPTIONS) {
      throw failure;
    }
    if (failure != null) {
      steps.warn(
          "Load "
              + undo.loadId
              + " stays unfinished, and its rows that the source has lost since stay too. "
              + failure.getMessage());
    }
  }

  static void warnOfWritesSince(
      HBaseCluster cluster, TableName source, LoadRecord load, Steps steps) throws IOException {
    if (!RangeProbe.findsNothingSince(
        cluster.connection, source, List.of(KeyRange.ALL), load.timestamp)) {
      steps.warn(
          "Table "
              + source
              + " has been written to since this load began, which holds each row as it was when"
              + " read. To catch up, run the same command again");
    }
  }
}

package io.saltload.write.load;

import io.saltload.build.BuildResult;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.TableStore;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.write.Saving;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadPlan;
import java.io.IOException;
import java.util.List;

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
  static boolean isCurrent(LoadPlan plan, TableWork table) throws IOException {
    if (plan.input.isEmpty()) {
      return false;
    }
    LoadInput input = plan.input.get();
    WriteRecord finished = plan.finished.orElseThrow();
    BuildResult now =
        table.folders.withScratch(
            scratch ->
                table.steps.call(
                    "compare",
                    () ->
                        input.build(
                            table.descriptor,
                            input.regions.plan(),
                            Saving.NOT_YET_PLANNED,
                            scratch,
                            table.steps)));
    return table
            .ledger
            .digestOf(finished)
            .orElseThrow()
            .differenceFrom(now.digest.buckets)
            .isEmpty()
        && now.counts.rejected == finished.counts.rejected;
  }

  static void warnOfWritesSince(TableStore source, WriteRecord load, Steps steps)
      throws IOException {
    if (!RangeProbe.findsNothingSince(source, List.of(KeyRange.ALL), load.timestamp)) {
      steps.warn(
          "Table "
              + source.name()
              + " has been written to since this load began, which holds each row as it was when"
              + " read. To catch up, run the same command again");
    }
  }
}

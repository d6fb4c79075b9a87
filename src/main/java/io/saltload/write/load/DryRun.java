package io.saltload.write.load;

import io.saltload.build.BuildResult;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.Loss;
import io.saltload.write.Saving;
import io.saltload.write.TableWork;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.LoadPlan;
import java.io.IOException;

/** Builds a load in a scratch folder, to show what it would do. */
final class DryRun {
  private DryRun() {}

  /** Fills the figures in, and then refuses whatever the load itself would. */
  static void run(LoadPlan plan, TableWork table, LoadFigures figures) throws IOException {
    LoadInput input = plan.input.orElseThrow();
    LoadOptions options = plan.options;
    table.folders.withScratch(
        scratch -> {
          BuildResult built =
              table.steps.call(
                  "build",
                  () ->
                      input.build(
                          table.descriptor,
                          input.regions.plan(),
                          Saving.NOT_YET_PLANNED,
                          scratch,
                          table.steps));
          CheckedBuild build =
              new CheckedBuild(
                  table.cluster.conf(),
                  options,
                  built,
                  scratch,
                  !table.hidesPlainText(options.safeguards));
          Saving saving = Saving.rehearsal(table, scratch, plan.clears, built.digest);
          boolean meetsRows =
              plan.target.exists
                  && !(options.replace
                      && (built.counts.rejected > 0 || options.leavesWindow(built.counts)));
          Loss loss =
              meetsRows && (options.replace || options.safeguards.savesForUndo)
                  ? table.steps.call("save", saving::count)
                  : new Loss();
          figures.noteDryRun(build, input, options, loss);
          input.requireNoDoubt(built);
          build.requireAcceptable();
          if (meetsRows) {
            saving.requireNoFutureCell();
            saving.requireAllowed(loss, options.safeguards);
            WriteRecord load = new WriteRecord();
            load.timestamp = Saving.NOT_YET_PLANNED;
            load.span = built.tally.span();
            load.hasFinerTimes = built.hasFinerTimes();
            FinerTimes.requireNoConflict(
                table, table.jobs(scratch), plan, load, built.digest, loss);
          }
          return loss;
        });
  }
}

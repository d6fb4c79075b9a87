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
          WriteRecord load = Saving.unplanned(plan.clears);
          load.feed = options.feed();
          CheckedBuild build =
              table.steps.call(
                  "build",
                  () -> new CheckedBuild(plan, table, load, input.regions.plan(), scratch));
          BuildResult built = build.built;
          load.span = built.span();
          load.hasFinerTimes = built.hasFinerTimes();
          Saving saving = new Saving(table, table.jobs(scratch), load, built.digest);
          boolean meetsRows =
              plan.target.exists
                  && !(options.replace
                      && (built.counts.rejected > 0 || options.leavesWindow(built.counts)));
          Loss loss =
              meetsRows && (options.replace || options.safeguards.savesForUndo)
                  ? table.steps.call("save", saving::count)
                  : new Loss();
          figures.noteDryRun(build, input, options, loss);

          build.requireAcceptable();
          if (meetsRows) {
            saving.requireNoFutureCell();
            saving.requireAllowed(loss, options.safeguards);
            FinerTimes.requireNoConflict(
                table, table.jobs(scratch), plan, load, built.digest, loss);
          }
          return loss;
        });
  }
}

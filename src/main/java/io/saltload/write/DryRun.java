package io.saltload.write;

import io.saltload.build.rows.Counts;
import io.saltload.job.HBaseCluster;
import io.saltload.ledger.Ledgers;
import io.saltload.retract.Loss;
import io.saltload.write.options.LoadOptions;
import io.saltload.write.plan.LoadPlan;
import io.saltload.write.plan.Reading;
import java.io.IOException;
import java.util.function.Consumer;

/** Builds a load in a scratch folder, to show what it would do. */
final class DryRun {
  private DryRun() {}

  /** Hands over the figures, and then refuses whatever the load itself would. */
  static void run(
      HBaseCluster cluster,
      Ledgers ledgers,
      LoadPlan plan,
      Steps steps,
      Consumer<LoadFigures> figures)
      throws IOException {
    Reading reading = plan.reading.orElseThrow();
    LoadOptions options = plan.options;
    TableWork table =
        new TableWork(
            cluster,
            plan.target.descriptor,
            plan.target.layout,
            plan.target.ledgerIn(ledgers),
            plan.work,
            steps);
    SaveStep saver = new SaveStep(table, options.safeguards);
    plan.work.withScratch(
        scratch -> {
          CheckedBuild build =
              steps.call(
                  "build",
                  () ->
                      reading.build(
                          plan.target.descriptor,
                          reading.regions.plan(),
                          SaveStep.NOT_YET_PLANNED,
                          scratch,
                          steps));
          Counts counts = build.built.counts;
          boolean meetsRows =
              plan.target.exists
                  && (options.replace
                      ? counts.rejected == 0 && !options.leavesWindow(counts)
                      : options.safeguards.savesForUndo);
          Loss loss =
              !meetsRows
                  ? new Loss()
                  : steps.call(
                      options.replace ? "replace" : "save",
                      () -> saver.count(table.scans(scratch), build.built.digest, plan.removes));
          figures.accept(LoadFigures.ofDryRun(build, reading, options, loss));
          build.requireAcceptable();
          options.requireRows(counts);
          saver.requireAllowed(table.scans(scratch), loss, plan.removes);
          return loss;
        });
  }
}

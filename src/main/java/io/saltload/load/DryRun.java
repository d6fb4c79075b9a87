package io.saltload.load;

import io.saltload.key.KeyLayout;
import io.saltload.load.options.LoadOptions;
import io.saltload.load.plan.LoadPlan;
import io.saltload.load.plan.Reading;
import io.saltload.platform.Cluster;
import io.saltload.proof.ScanJobs;
import io.saltload.retract.Retraction;
import java.io.IOException;

/** Builds a load in a scratch folder, to show what it would do. */
final class DryRun {
  /** Above every cell in the table, as a load planned now would be. */
  private static final long TIMESTAMP = Long.MAX_VALUE - 1;

  final CheckedBuild build;
  final LoadFigures figures;

  private DryRun(CheckedBuild build, LoadFigures figures) {
    this.build = build;
    this.figures = figures;
  }

  static DryRun of(Cluster cluster, LoadPlan plan, Steps steps) throws IOException {
    Reading reading = plan.reading.orElseThrow();
    LoadOptions options = plan.options;
    return plan.work.withScratch(
        scratch -> {
          CheckedBuild build =
              steps.call(
                  "build",
                  () ->
                      reading.build(
                          plan.target.descriptor,
                          reading.regions.plan(),
                          TIMESTAMP,
                          scratch,
                          steps));
          Long removed = options.replace ? Long.valueOf(0) : null;
          if (options.replace
              && plan.target.exists
              && build.built.counts.rejected == 0
              && !options.leavesWindow(build.built.counts)) {
            KeyLayout keys = reading.rules.keys;
            Retraction retraction =
                new Retraction(
                    new ScanJobs(
                        cluster, options.table.name, keys.format(), scratch, steps.progress),
                    keys);
            removed =
                steps.call(
                    "replace",
                    () ->
                        retraction.countRemoved(
                            options.rows.window, TIMESTAMP, build.built.digest));
          }
          return new DryRun(build, LoadFigures.ofDryRun(build, reading, removed));
        });
  }
}

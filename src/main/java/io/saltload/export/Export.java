package io.saltload.export;

import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import io.saltload.proof.Spread;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import java.util.List;

/**
 * The export command. It works in a hidden folder beside its target, so that the target appears
 * whole or not at all.
 */
public final class Export extends Outcome {
  public final long rows;
  public final String out;

  /** The options that load the files as the same rows. */
  public final List<String> loadOptions;

  private Export(ExportOptions options, Status status, Steps steps, ExportJobs job) {
    super(options.table.name, status, steps, Spread.NONE);
    rows = job.rows;
    out = job.shown;
    loadOptions = job.loadOptions;
  }

  public static Export run(HBaseCluster cluster, ExportOptions options, Progress progress) {
    Steps steps = new Steps(progress);
    ExportJobs job = new ExportJobs(cluster, options, steps);
    return new Export(options, steps.attempt(job::run), steps, job);
  }
}

package io.saltload.write.upkeep;

import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.proof.Spread;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.UpkeepOptions;
import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** The clean command: removes what finished writes have left in the work folder. */
public final class Cleaning extends Outcome {
  public final List<String> cleaned;
  public final long bytes;

  private Cleaning(TableName table, Status status, Steps steps, Cleaner cleaner) {
    super(table, status, steps, Spread.NONE);
    cleaned = List.copyOf(cleaner.cleaned);
    bytes = cleaner.leftovers.bytes;
  }

  public static Cleaning run(Cluster cluster, UpkeepOptions options, Progress progress) {
    Steps steps = new Steps(progress);
    Cleaner cleaner = new Cleaner(cluster, options, steps);
    Status status =
        steps.attempt(
            () -> {
              steps.run("clean", cleaner::run);
              return options.dryRun ? Status.DRY_RUN : Status.CLEANED;
            });
    return new Cleaning(options.table.name, status, steps, cleaner);
  }
}

package io.saltload.write.load;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.FamilySettings;
import io.saltload.internal.Imbalance;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.proof.Spread;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableOptions;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** The create command: makes a pre-split table, or shows the one that it would make. */
public final class Creation extends Outcome {
  public final SplitPlan splits;
  public final KeyLayout keys;

  /** By region: how many salts it has. All are 0 under a template without salts. */
  public final double[] salts;

  private final long allSalts;

  private Creation(TableName table, Status status, Steps steps, SplitPlan splits, KeyLayout keys) {
    super(table, status, steps, Spread.NONE);
    this.splits = splits;
    this.keys = keys;
    salts = splits.salts(keys);
    allSalts = Math.round(Arrays.stream(salts).sum());
  }

  /** Returns the share of the salts that a region has. */
  public double shareOf(int region) {
    return salts[region] == 0 ? 0 : salts[region] / allSalts;
  }

  /**
   * An existing table is no error if it is what the options describe, so that this can run again.
   */
  public static Creation run(
      Cluster cluster, TableOptions options, boolean dryRun, Progress progress) throws IOException {
    Optional<TableDescriptor> existing = cluster.table(options.name).find();
    if (existing.isPresent() && TableLayout.storedIn(existing.get()).isEmpty()) {
      throw badOptions(
          "Table %s exists without a Saltload layout, and is never altered; choose another name",
          options.name);
    }
    TargetTable target =
        TargetTable.inspect(
            cluster,
            options,
            options.families.isEmpty() ? Set.of(FamilySettings.DEFAULT) : Set.of());
    List<String> differences = new ArrayList<>(target.unheededOptions());
    if (target.restatesKeys()) {
      differences.add(
          target.layout.keys().template().isPresent() ? "the key template" : "the id columns");
    }
    if (target.addsTypes()) {
      differences.add("the types");
    }
    if (!differences.isEmpty()) {
      throw badOptions(
          "Table %s exists and differs in %s; create never changes a table, so choose another name",
          options.name, String.join(" and ", differences));
    }
    SplitPlan splits = target.regions().plan();
    Steps steps = new Steps(progress);
    int buckets = target.layout.keys().buckets();
    if (target.layout.keys().template().isEmpty()) {
      Imbalance.of(splits.salts(buckets), buckets).ifPresent(steps::warn);
    }
    if (!dryRun) {
      target.create(splits);
    }
    Status status = dryRun ? Status.DRY_RUN : target.exists ? Status.EXISTS : Status.CREATED;
    return new Creation(options.name, status, steps, splits, target.layout.keys());
  }
}

package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.build.BuildJob;
import io.saltload.build.BuildResult;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.ledger.LoadShape;
import io.saltload.write.Steps;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** How a load's files will be read: their tops, checked against the options and the table. */
public final class LoadInput {

  final InputSample sample;
  public final RowRules rules;
  public final Regions regions;

  /** The table, with any types that the input adds. */
  public final TargetTable target;

  private final Cluster cluster;
  private final Configuration conf;

  private final Delivery delivery;
  private final LoadOptions options;
  private final EarlierLoads earlierLoads;

  LoadInput(
      Cluster cluster,
      LoadOptions options,
      Delivery delivery,
      TargetTable found,
      EarlierLoads earlierLoads)
      throws IOException {
    this.earlierLoads = earlierLoads;
    this.cluster = cluster;
    conf = cluster.conf();

    this.delivery = delivery;
    sample = sample(conf, options, delivery, found.layout);
    this.options = options;
    Suspicions.requireNoNestedRecords(sample, options, found.layout);
    target = found.fittedTo(sample, options.rows);
    rules =
        new RowRules(
            conf,
            options.input,
            options.rows,
            target.layout,
            target.storedFamilies(),
            earlierLoads.qualifiersIn(options.rows.family),
            sample);
    earlierLoads.requireKnown(rules.plannedColumns);
    regions = target.regions(sample, rules);
  }

  /** Reads the top of each file, and the first records of some. */
  public static InputSample sample(
      Configuration conf, LoadOptions options, Delivery delivery, TableLayout layout)
      throws IOException {
    List<String> named =
        Stream.of(
                options.input.timeColumns.stream(),
                layout.keys().idColumns().stream(),
                options.rows.picks.stream().map(pick -> pick.name),
                options.table.types.keySet().stream())
            .flatMap(names -> names)
            .collect(toList());
    // Without id columns, every column goes into the key's hash.
    boolean needsAll = options.rows.picks.isEmpty() || layout.keys().idColumns().isEmpty();
    return new InputSample(
        new SourceOpener(
            conf,
            options.input,
            new ColumnChoice(
                needsAll ? null : named,
                layout.takesFolders() ? null : named,
                options.rows.window)),
        delivery.taken(),
        layout.keys().idColumns());
  }

  public BuildResult build(
      TableDescriptor table, SplitPlan splits, long timestamp, Path attempt, Steps steps)
      throws IOException {
    BuildResult built;
    try {
      built =
          new BuildJob(cluster, sample.heads, rules, table, splits, timestamp, options.writer)
              .run(attempt, steps.progress);
    } finally {
      // Also when the build failed: a file that is still being written looks damaged.
      delivery.requireUnchanged(conf);
    }
    PlanWarnings.afterBuild(built, rules, earlierLoads.isFirstLoad()).ifPresent(steps::warn);
    earlierLoads.requireKnown(built.columns);
    earlierLoads.warnings(built).forEach(steps::warn);
    return built;
  }

  /** Refuses a build whose rows may not be those that were meant. */
  public void requireNoDoubt(BuildResult built) throws IOException {
    if (built.firstDoubt().isPresent()) {
      throw badOptions("No row was loaded. %s", built.firstDoubt().orElseThrow());
    }
    earlierLoads.requireTheirZone(built);
    Suspicions.requireNoLostFolder(sample, built);
    Suspicions.requireNamedColumns(options, sample, built);
  }

  public LoadShape shapeOf(BuildResult built) throws IOException {
    return earlierLoads.shapeOf(built);
  }
}

package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badData;
import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.build.BuildJob;
import io.saltload.build.BuildResult;
import io.saltload.build.FileFindings;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.record.Allow;
import io.saltload.input.record.Blame;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.Names;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.job.TableStore;
import io.saltload.ledger.LoadShape;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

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
    TableStore table = cluster.table(options.table.name);
    boolean hasOwner = target.exists && target.layout.isOfAnothers();
    List<String> qualifiers = new ArrayList<>(earlierLoads.qualifiersIn(options.rows.family));
    if (hasOwner && target.storedFamilies().contains(options.rows.family)) {
      OwnersRows.qualifiersIn(table, options.rows.family).stream()
          .filter(name -> !qualifiers.contains(name))
          .forEach(qualifiers::add);
    }
    rules =
        new RowRules(
            conf,
            options.input,
            options.rows,
            target.layout,
            target.storedFamilies(),
            qualifiers,
            sample);
    if (!options.onlyNew) {
      earlierLoads.requireKnown(rules.plannedColumns);
    }
    if (hasOwner) {
      new OwnersRows(table, new SampledRecords(sample, rules, TimeWindow.ALL), rules)
          .requireFit(options.allows(Allow.OTHER_KEYS));
    }
    regions = target.regions(sample, rules);
  }

  /** Reads the top of each file, and the first records of some. */
  public static InputSample sample(
      Configuration conf, LoadOptions options, Delivery delivery, TableLayout layout)
      throws IOException {
    if (options.input.timeColumns.isEmpty()
        && (layout.keys().usesTime() || !options.rows.window.equals(TimeWindow.ALL))) {
      throw badOptions(
          "load needs --time COL[,COL], for a window or for the keys of table %s; see --help",
          options.table.name);
    }
    options.input.keyColumns = layout.keys().idColumns();
    List<String> named =
        Stream.of(
                options.input.timeColumns.stream(),
                layout.keys().idColumns().stream(),
                options.rows.picks.stream().map(pick -> pick.name),
                options.table.types.keySet().stream())
            .flatMap(names -> names)
            .collect(toList());
    // Without id columns, every column goes into the key's hash.
    boolean needsAll = options.rows.picks.isEmpty() || layout.keys().hashesContent();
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

  /** Returns the first few records, each with its key. */
  public List<SampledRecords.Shown> firstRecords(int most) throws IOException {
    return new SampledRecords(sample, rules, rules.options.window)
        .shown.stream().limit(most).collect(toList());
  }

  /** Returns how the files differ from what the loads before a write took of them. */
  public FileChanges changesFor(TableWork table, WriteRecord load) throws IOException {
    return new FileChanges(table, options, load, sample.heads);
  }

  public BuildResult build(TableWork table, SplitPlan splits, FileChanges changes, Path attempt)
      throws IOException {
    BuildResult built = null;
    try {
      do {
        if (built != null) {
          table.folders.remove(attempt);
          table.steps.progress.note(
              "Building again, now that it is known what the files held before");
        }
        built =
            new BuildJob(
                    cluster,
                    sample.heads,
                    rules,
                    table.descriptor,
                    splits,
                    changes.timestamp(),
                    options.writer,
                    changes.extras())
                .run(attempt, table.steps.progress);
      } while (changes.review(built, rules));
    } finally {
      // Also when the build failed: a file that is still being written looks damaged.
      delivery.requireUnchanged(conf);
    }
    PlanWarnings.afterBuild(built, rules, earlierLoads.isFirstLoad()).ifPresent(table.steps::warn);
    if (!options.onlyNew) {
      earlierLoads.requireKnown(built.columns);
    }
    return built;
  }

  /**
   * Names the files whose rows may not be those that were meant, and those of a feed that have a
   * column too many.
   */
  public void blame(BuildResult built, Blame blame) throws IOException {
    built
        .doubts()
        .forEach(
            (input, doubt) ->
                blame.add(
                    input, badOptions(options.onlyNew ? "%s" : "No row was loaded. %s", doubt)));
    Set<String> unknown = options.onlyNew ? earlierLoads.refusedAmong(built.columns) : Set.of();
    for (FileFindings file : unknown.isEmpty() ? List.<FileFindings>of() : built.files) {
      List<String> own =
          file.columns().stream().filter(unknown::contains).sorted().collect(toList());
      if (!own.isEmpty()) {
        blame.add(
            file.input,
            badData(
                "%s has the column(s) %s, which no earlier load of the table had. Check that it is"
                    + " this table's, or pass --strict-columns=false once",
                file.input.shownName(), Names.show(own)));
      }
    }
  }

  /** Refuses a build whose options do not seem to be those that were meant. */
  public void requireMeant(BuildResult built) throws IOException {
    earlierLoads.requireTheirZone(built);
    Suspicions.requireNoLostFolder(sample, built);
    Suspicions.requireNamedColumns(options, sample, built);
  }

  public List<String> warningsOf(BuildResult built) throws IOException {
    return earlierLoads.warnings(built);
  }

  public LoadShape shapeOf(BuildResult built) throws IOException {
    return earlierLoads.shapeOf(built);
  }
}

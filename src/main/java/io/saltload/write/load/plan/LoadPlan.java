package io.saltload.write.load.plan;

import io.saltload.input.files.LakeTables;
import io.saltload.input.record.Allow;
import io.saltload.internal.layout.RowScope;
import io.saltload.job.Cluster;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.WorkDir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that is found out before anything changes. Making one refuses whatever can be refused. */
public final class LoadPlan {
  public final LoadOptions options;
  public final Delivery delivery;
  public final WorkDir folders;
  public final TargetTable target;
  public final @Nullable RowScope clears;

  /** The record of an earlier run that did it all. */
  public final Optional<WriteRecord> finished;

  /**
   * Present if there is something to load, or a table or a DataFrame to compare with the finished
   * load.
   */
  public final Optional<LoadInput> input;

  /** The unfinished loads of these files as they were before. No command can finish those. */
  public final List<WriteRecord> outdatedLoads = new ArrayList<>();

  public LoadPlan(
      Cluster cluster, Ledgers ledgers, LoadOptions options, Delivery delivery, Steps steps)
      throws IOException {
    this.options = options;
    this.delivery = delivery;
    folders = new WorkDir(cluster.conf(), options.workDir, options.table.name);
    folders.requireOutside(options.readsFiles() ? delivery.inputs : List.of());
    TargetTable found = TargetTable.inspect(cluster, options.table, options.families());
    TableWork table = found.work(ledgers, folders, steps);
    clears = options.clears(found.layout);
    delivery.warnings().forEach(steps::warn);
    delivery.requireWhole(options);
    delivery.requireClosed(cluster.conf());
    finished =
        delivery.taken().isEmpty() || !found.exists || options.dryRun || options.force
            ? Optional.empty()
            : new LoadName(found.layout, delivery, options)
                .find(table.ledger)
                .filter(record -> record.state == WriteState.DONE);
    if (finished.isEmpty()) {
      delivery.requireComplete(options);
      if (!options.allows(Allow.RAW_FILES)) {
        LakeTables.requireNone(cluster.conf(), delivery.files());
      }
      Suspicions.requireNoTypeInName(options);
      found.requireFitFor(options);
    }
    input =
        delivery.taken().isEmpty() || (finished.isPresent() && options.readsFiles())
            ? Optional.empty()
            : read(found, table);
    target = input.map(read -> read.target).orElse(found);
  }

  private Optional<LoadInput> read(TargetTable found, TableWork table) throws IOException {
    LoadInput read =
        new LoadInput(
            table.cluster,
            options,
            delivery,
            found,
            new EarlierLoads(table, options, found.exists));
    new Preflight(table.cluster.conf(), options, read.target)
        .check(folders)
        .forEach(table.steps::warn);
    if (read.sample.hasRecords()) {
      new PlanWarnings(read, options, table.steps).announce(delivery.taken().size());
      if (options.readsFiles()) {
        KnownFiles known = new KnownFiles(delivery, options, table);
        outdatedLoads.addAll(known.outdatedLoads());
        if (!options.replace && !options.force) {
          new RepeatCheck(known, options, new LoadName(found.layout, delivery, options), table)
              .run();
        }
      }
      return Optional.of(read);
    }
    // A header alone can still say that a window, or a file, is now empty.
    if ((options.mayEmptyWindow() || options.onlyNew)
        && found.exists
        && !read.sample.heads.inputs().isEmpty()) {
      return Optional.of(read);
    }
    if (!options.mayFindNothing()) {
      throw options.nothingThere("No record in " + String.join(", ", delivery.inputs));
    }
    return Optional.empty();
  }
}

package io.saltload.write.plan;

import io.saltload.internal.layout.RowScope;
import io.saltload.job.HBaseCluster;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteState;
import io.saltload.write.Advice;
import io.saltload.write.Steps;
import io.saltload.write.options.LoadOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that is found out before anything changes. Making one refuses whatever can be refused. */
public final class LoadPlan {
  public final LoadOptions options;
  public final Delivery delivery;
  public final WorkDir work;
  public final TargetTable target;
  public final @Nullable RowScope removes;

  /** The record of an earlier run that did it all. */
  public final Optional<LedgerEntry> finished;

  /** Present if there is something to load, or a source table to compare with the finished load. */
  public final Optional<Reading> reading;

  public LoadPlan(
      HBaseCluster cluster, Ledgers ledgers, LoadOptions options, Delivery delivery, Steps steps)
      throws IOException {
    this.options = options;
    this.delivery = delivery;
    work = new WorkDir(cluster.conf, options.workDir, options.table.name);
    work.requireOutside(cluster.conf, options.sourceTable == null ? delivery.inputs : List.of());
    TargetTable found = TargetTable.inspect(cluster, options.table, options.families());
    removes = options.removes(found.layout);
    delivery.warnings().forEach(steps::warn);
    delivery.requireWhole(options);
    delivery.requireClosed(cluster.conf);
    finished = delivery.taken().isEmpty() ? Optional.empty() : finishedRun(found, ledgers);
    reading =
        delivery.taken().isEmpty() || (finished.isPresent() && options.sourceTable == null)
            ? Optional.empty()
            : read(cluster, found, ledgers, steps);
    target = reading.map(read -> read.target).orElse(found);
  }

  private Optional<LedgerEntry> finishedRun(TargetTable target, Ledgers ledgers)
      throws IOException {
    if (!target.exists || options.dryRun) {
      return Optional.empty();
    }
    Ledger ledger = target.ledgerIn(ledgers);
    ledger.completeReleasedRecords();
    return new LoadName(target.layout, delivery, options)
        .find(ledger)
        .filter(entry -> entry.record.state == WriteState.DONE);
  }

  private Optional<Reading> read(
      HBaseCluster cluster, TargetTable target, Ledgers ledgers, Steps steps) throws IOException {

    Reading read =
        new Reading(
            cluster,
            options,
            delivery,
            target,
            new Precedents(cluster.connection, options, target.ledgerIn(ledgers), target.exists));
    new Preflight(cluster.conf, options, read.target).check(work).forEach(steps::warn);
    if (read.sample.hasRecords()) {
      new Slips(read, options, steps).announce(delivery.taken().size());
      if (!options.replace && !options.force && options.sourceTable == null) {
        new KnownFiles(delivery, options, target, ledgers).warnOfRepeats(steps);
      }
      return Optional.of(read);
    }
    // A header alone can still say that a window is now empty.
    if (options.mayEmptyWindow() && target.exists && !read.sample.heads.inputs().isEmpty()) {
      return Optional.of(read);
    }
    if (!options.mayFindNothing()) {
      throw Advice.nothingThere("No record in " + String.join(", ", delivery.inputs), options);
    }
    return Optional.empty();
  }
}

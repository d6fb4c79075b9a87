package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.HBaseCluster;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.Savings;
import io.saltload.ledger.WriteState;
import io.saltload.proof.FullProof;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Proof;
import io.saltload.write.plan.LoadPlan;
import io.saltload.write.plan.TargetTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/**
 * Takes a planned load from wherever the ledger says that it stands to done. Every step is safe to
 * repeat, and to run beside another driver of the same load.
 */
final class LoadDriver {
  /** How far a load has come when the driver lets go of it. */
  enum Reach {
    VERIFIED,
    /** Its build is empty, and is to change nothing. */
    NOTHING,
    /** An undo has taken its place in the order of writes, so it must be planned anew. */
    DISPLACED,

    /** It has begun to commit other rows than its source table has by now. */
    OUTDATED
  }

  private final LoadContext load;
  private final RecordedWrite write;
  private final Steps steps;

  private LoadDriver(LoadContext load, RecordedWrite write) {
    this.load = load;
    this.write = write;
    steps = load.steps;
  }

  /** Makes the table, and gives the load its place in the order of writes. */
  static LoadDriver begin(
      HBaseCluster cluster, Ledgers ledgers, LoadPlan plan, Steps steps, Load.Siblings siblings)
      throws IOException {
    SplitPlan splits = plan.reading.orElseThrow().regions.plan();
    TargetTable target = steps.call("presplit", () -> plan.target.establish(splits));
    LoadContext load =
        new LoadContext(cluster, plan.options, plan.work, target, target.ledgerIn(ledgers), steps);
    return new LoadDriver(
        load,
        steps.call(
            "plan",
            () -> {
              siblings.record(target);
              return RecordedWrite.of(load, target.ledgerIn(ledgers), plan.delivery);
            }));
  }

  /** Builds, saves, commits and proves. */
  Reach deliver(LoadPlan plan) throws IOException {
    try {
      return tryToDeliver(plan);
    } catch (IOException | RuntimeException e) {
      // Another driver may have finished meanwhile, and cleared this one's folder away.
      boolean overtaken = write.wasVerifiedByAnother(e);
      if (write.record().undone && write.isDisplaced()) {
        return Reach.DISPLACED;
      }
      if (!overtaken) {
        if (!(e instanceof SaltloadException)) {
          write.record().requireNotUndone();
        }
        throw e;
      }
      if (!proveEarlierCommit()) {
        throw write.mismatch();
      }
      return Reach.VERIFIED;
    }
  }

  private Reach tryToDeliver(LoadPlan plan) throws IOException {
    if (write.hasReached(WriteState.COMMITTING) && !load.mustReplay() && proveEarlierCommit()) {
      return Reach.VERIFIED;
    }
    // The ledger offers a load's first build to all its drivers, so another may commit this one's.
    Optional<Build> leftOver = BuildStep.leftOver(load, write);
    while (true) {
      Build build =
          leftOver.isPresent()
              ? leftOver.get()
              : steps.call("build", () -> BuildStep.run(load, plan, write));
      if (load.options.leavesWindow(build.counts)) {
        return Reach.NOTHING;
      }
      Optional<Savings> savings = steps.call("save", () -> save(build));
      Proof proof = load.proofOf(build, write);
      Optional<Set<Path>> taken =
          steps.call("commit", () -> CommitStep.run(load, plan.delivery, write, build, savings));
      if (load.isOutdated(write, build)) {
        return proveEarlierCommit() ? Reach.VERIFIED : Reach.OUTDATED;
      }
      if (prove(proof, build.detail.digest, taken.orElse(Set.of()))) {
        return Reach.VERIFIED;
      }
      if (leftOver.isEmpty() && (taken.isPresent() || write.hasReached(WriteState.VERIFIED))) {
        throw write.mismatch();
      }
      leftOver = Optional.empty();
    }
  }

  /** Only before the first commit does the table still hold all that the load displaces. */
  private Optional<Savings> save(Build build) throws IOException {
    write.refresh();
    if (write.hasReached(WriteState.COMMITTING)) {
      return Optional.empty();
    }
    write.requireItsPlace(load.table);
    return Optional.ofNullable(
        new SaveStep(load.table, load.options.safeguards)
            .run(write.entry(), build.detail.digest)
            .savings);
  }

  private boolean proveEarlierCommit() throws IOException {
    return prove(new FullProof(load.table.scans(write.record())), write.digest(), Set.of());
  }

  private boolean prove(Proof proof, LoadDigest digest, Set<Path> taken) throws IOException {
    return steps.call(
        "verify",
        () -> write.note(ProofStep.run(proof, write.ledger, write.record(), digest, taken)));
  }

  /** Deletes what the verified load displaces, and marks it done. */
  void finish() throws IOException {
    write.refresh();
    load.work.tidy(load.cluster.conf, write.ledger, write.entry());
    List<RowScope> withdrawn = write.ledger.history().withdrawals(write.record());
    if (!withdrawn.isEmpty()) {
      steps.run("retract", () -> RetractStep.withdraw(load, write, withdrawn));
    }
    if (write.record().removes != null) {
      steps.run("replace", () -> RetractStep.replace(load, write));
    }
    write.finish(load.table, write.record().removes != null || !withdrawn.isEmpty());
  }

  RecordedWrite write() {
    return write;
  }
}

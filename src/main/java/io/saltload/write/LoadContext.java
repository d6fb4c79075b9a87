package io.saltload.write;

import io.saltload.job.HBaseCluster;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteState;
import io.saltload.proof.FullProof;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Manifest;
import io.saltload.proof.Proof;
import io.saltload.write.options.LoadOptions;
import io.saltload.write.plan.Preflight;
import io.saltload.write.plan.TargetTable;
import io.saltload.write.plan.WorkDir;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** What every step of one load works with. */
final class LoadContext {
  final HBaseCluster cluster;
  final LoadOptions options;
  final WorkDir work;
  final TargetTable target;
  final Steps steps;
  final TableWork table;

  LoadContext(
      HBaseCluster cluster,
      LoadOptions options,
      WorkDir work,
      TargetTable target,
      Ledger ledger,
      Steps steps) {
    table = new TableWork(cluster, target.descriptor, target.layout, ledger, work, steps);
    this.cluster = cluster;
    this.options = options;
    this.work = work;
    this.target = target;
    this.steps = steps;
  }

  /** The one place that chooses how a build is proved. Files prove only a load's first commit. */
  Proof proofOf(Build build, RecordedWrite write) throws IOException {
    boolean byFiles =
        options.proof == Proof.Kind.FILES
            && options.mode == LoadOptions.Mode.BULK
            && build.fresh.isPresent()
            && !write.hasReached(WriteState.COMMITTING);
    return byFiles
        ? steps.call("inspect", () -> InspectStep.run(this, write, build.fresh.orElseThrow()))
        : new FullProof(table.scans(write.record()));
  }

  /** One timestamp never gets two contents, which only a table can give from one plan. */
  boolean isOutdated(RecordedWrite write, Build build) {
    return options.sourceTable != null
        && write.hasReached(WriteState.COMMITTING)
        && !write.digest().hasSameCells(build.detail.digest);
  }

  boolean mustReplay() {
    return new Preflight(cluster.conf, options, target).mustReplay();
  }

  /** Returns a build's HFiles, or nothing if any is gone or has changed. */
  Optional<List<Path>> intactFiles(LoadDigest digest) throws IOException {
    return Manifest.intactFiles(digest.hfiles().getFileSystem(cluster.conf), digest.hfiles());
  }
}

package io.saltload.load;

import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.load.options.LoadOptions;
import io.saltload.load.plan.Preflight;
import io.saltload.load.plan.TargetTable;
import io.saltload.load.plan.WorkDir;
import io.saltload.platform.Cluster;
import io.saltload.proof.FullProof;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Manifest;
import io.saltload.proof.Proof;
import io.saltload.proof.ScanJobs;
import io.saltload.retract.Retraction;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** What every step of one load works with. */
final class LoadContext {
  final Cluster cluster;
  final LoadOptions options;
  final WorkDir work;
  final TargetTable target;
  final Steps steps;

  LoadContext(Cluster cluster, LoadOptions options, WorkDir work, TargetTable target, Steps steps) {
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
        : new FullProof(scans(write.record()));
  }

  Retraction retraction(LoadRecord write) {
    return new Retraction(scans(write), target.layout.keys());
  }

  ScanJobs scans(LoadRecord write) {
    return new ScanJobs(
        cluster,
        options.table.name,
        target.layout.keys().format(),
        work.scansFolder(write.id),
        steps.progress);
  }

  boolean mustReplay() {
    return new Preflight(cluster.conf, options, target).mustReplay();
  }

  /** Returns a build's HFiles, or nothing if any is gone or has changed. */
  Optional<List<Path>> intactFiles(LoadDigest digest) throws IOException {
    return Manifest.intactFiles(digest.hfiles().getFileSystem(cluster.conf), digest.hfiles());
  }
}

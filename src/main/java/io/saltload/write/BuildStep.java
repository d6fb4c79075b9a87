package io.saltload.write;

import io.saltload.build.rows.Counts;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.ledger.LoadShape;
import io.saltload.ledger.WriteState;
import io.saltload.write.plan.LoadPlan;
import io.saltload.write.plan.WorkDir;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Makes a load's HFiles, or finds those of an earlier run. */
final class BuildStep {
  private BuildStep() {}

  /** A build that a larger budget let through is made again, to be refused with its rejects. */
  static Optional<Build> leftOver(LoadContext load, RecordedWrite write) throws IOException {
    Counts counts = write.record().counts;
    boolean usable =
        write.record().state == WriteState.BUILT
            && CheckedBuild.refusal(load.options, counts) == null
            && counts.loaded > 0
            && write.record().types.equals(load.target.layout.cells().types().toString())
            && load.intactFiles(write.digest()).isPresent();
    return usable ? Optional.of(new Build(write.entry())) : Optional.empty();
  }

  /**
   * Builds in a new folder. A load's first build is offered in the ledger, for any driver to
   * commit.
   */
  static Build run(LoadContext load, LoadPlan plan, RecordedWrite write) throws IOException {
    Path attempt = load.work.newAttempt(write.record().id);
    boolean keep = false;
    try {
      SplitPlan regions = Regions.of(load.cluster.connection, load.options.table.name).plan();
      CheckedBuild own =
          plan.reading
              .orElseThrow()
              .build(
                  load.target.descriptor, regions, write.record().timestamp, attempt, load.steps);
      write.note(own);
      own.requireAcceptable();
      Build build = new Build(own, load.target.layout.cells().types());
      load.options.requireRows(build.counts);
      keep = !load.options.leavesWindow(build.counts);
      if (keep) {
        write.ledger.files().noteTakenPartly(write.record().hash, own.built.partlyTaken);
        write.ledger.describe(
            write.entry(), new LoadShape(own.built.columns, load.options.input.zone));
        write.advance(WriteState.BUILT, build::describeIn, build.detail);
      }
      return build;
    } finally {
      if (!keep) {
        load.work.fs.delete(attempt, true);
        WorkDir.removeIfEmpty(load.work.fs, attempt.getParent());
      }
    }
  }
}

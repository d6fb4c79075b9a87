package io.saltload.write.load;

import io.saltload.build.BuildResult;
import io.saltload.build.Manifest;
import io.saltload.input.files.SourceFile;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.FileEvidence;
import io.saltload.proof.Verdict;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.TableJobs;
import io.saltload.write.Loss;
import io.saltload.write.Steps;
import io.saltload.write.StoredTypes;
import io.saltload.write.TableWork;
import io.saltload.write.Write;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.LoadPlan;
import io.saltload.write.load.plan.Preflight;
import io.saltload.write.load.plan.TargetTable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A write that puts the cells built from an input, and as a replace clears its window's older ones.
 */
final class LoadWrite implements Write {
  /** The input has other cells than those that an earlier run has begun to put. */
  static final class OutdatedException extends IOException {
    private static final long serialVersionUID = 1;

    OutdatedException() {
      super("The input changed while its rows were being committed");
    }
  }

  /** A replace has no record, and is allowed to leave its window as it is. */
  static final class NothingToReplaceException extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final LoadPlan plan;
  private final LoadOptions options;
  private final TargetTable target;
  private final TableWork table;
  private final Steps.Step<WriteRecord> place;
  private final LoadFigures figures;
  private final String types;
  private final LoadOptions.Mode mode;
  private @Nullable CheckedBuild build;
  private List<Path> hfiles = List.of();

  /** Null where they go as Puts. */
  private @Nullable Stores stores;

  private @Nullable String typesBefore;

  /** The table exists by now. {@code place} finds or makes the record. */
  LoadWrite(
      LoadPlan plan,
      TargetTable target,
      TableWork table,
      LoadFigures figures,
      Steps.Step<WriteRecord> place) {
    this.figures = figures;
    this.plan = plan;
    this.target = target;
    this.table = table;
    this.place = place;
    options = plan.options;
    mode = new Preflight(table.cluster.conf(), options, target).mode();
    types = target.layout.cells().types().toString();
  }

  @Override
  public WriteRecord plan() throws IOException {
    build = null;
    return place.run();
  }

  @Override
  public Optional<WriteDigest> stage(WriteRecord record, Path attempt) throws IOException {
    build = new CheckedBuild(plan, table, record, table.store.regions().plan(), attempt);
    BuildResult built = build.built;
    // One timestamp never gets two contents. The same files under other types only mend their
    // cells.

    if (record.hasReached(WriteState.COMMITTING)
        && (record.types.equals(types) || !options.readsFiles())
        && table
            .ledger
            .digestOf(record)
            .orElseThrow()
            .differenceFrom(built.digest.buckets)
            .isPresent()) {
      throw new OutdatedException();
    }

    build.requireAcceptable();
    if (options.leavesWindow(built.counts)) {
      throw new NothingToReplaceException();
    }
    build.changes.record(built);
    table.ledger.describe(record, plan.input.orElseThrow().shapeOf(built));
    return Optional.of(built.digest);
  }

  /**
   * A build that a larger budget let through is made again, to be refused with its rejects. So is a
   * DataFrame's, which may have other rows now, and one that another --allow let through.
   */
  @Override
  public boolean canReuse(WriteRecord record, WriteDigest staged) throws IOException {
    return options.frame == null
        && CheckedBuild.refusal(options, record.counts) == null
        && record.counts.loaded > 0
        && (record.hasReached(WriteState.COMMITTING)
            || record.allowed.equals(options.safeguards.allowedNames()))
        && record.types.equals(types)
        && intactFiles(staged).isPresent();
  }

  @Override
  public boolean trustsEarlierPuts(WriteRecord record) throws IOException {
    // Only a new build can list again the cells to clear, which an encrypted table's folder does
    // not keep.
    boolean lacksClears =
        record.clearsCells
            && !RowFiles.clearsOf(record, table.ledger).areThere(table.cluster.conf());
    return !lacksClears
        && options.frame == null
        && record.types.equals(types)
        && !new Preflight(table.cluster.conf(), options, target).mustReplay();
  }

  @Override
  public void describe(WriteRecord record) {
    if (build != null) {
      record.counts = build.built.counts;
      record.rejects = build.rejects;
      WriteDigest.Cleared cleared = build.built.digest.cleared;
      if (!record.hasReached(WriteState.COMMITTING) && record.clears == null) {
        record.clearsCells = cleared != null;
        record.withdraws = build.built.digest.withdraws();
        record.removed = cleared == null ? 0 : cleared.rows;
      }
      record.span = build.built.span();
      record.inputTimes = build.built.inputTimes();
      record.types = types;
      record.allowed = options.safeguards.allowedNames();
      record.hasFinerTimes = build.built.hasFinerTimes();
    }
    if (record.typesBefore == null && !types.equals(typesBefore)) {
      record.typesBefore = typesBefore;
    }
  }

  @Override
  public void requireOverwritable(WriteRecord record, WriteDigest staged, Loss loss)
      throws IOException {
    FinerTimes.requireNoConflict(table, table.jobs(record), plan, record, staged, loss);
  }

  /** Files prove only a bulk load that this run has built. */
  @Override
  public Optional<FileEvidence> inspect(WriteRecord record, TableJobs jobs) throws IOException {
    if (build == null || options.proof != Verdict.Method.FILES || mode != LoadOptions.Mode.BULK) {
      return Optional.empty();
    }
    BuildResult built = build.built;
    try {
      return Optional.of(
          table.steps.call(
              "inspect",
              () ->
                  new FileEvidence(
                      jobs,
                      record.timestamp,
                      built.digest,
                      requireIntact(built.digest),
                      built.regions,
                      built.tally)));
    } catch (IOException unreadable) {
      // Left in place, they would be offered to the next run; unless another driver is moving them.
      if (!table.ledger.reread(record).hasReached(WriteState.COMMITTING)) {
        table.folders.remove(built.digest.hfiles());
      }
      throw new IOException(
          "The HFiles in "
              + SourceFile.shown(built.digest.hfiles())
              + " were not committed, as they could not be checked",
          unreadable);
    }
  }

  @Override
  public void confirm(WriteRecord record, WriteDigest staged) throws IOException {
    hfiles = requireIntact(staged);
    stores = mode == LoadOptions.Mode.BULK ? new Stores(table, hfiles) : null;
    if (stores != null) {
      stores.awaitRoom();
    }
    plan.delivery.requireUnchanged(table.cluster.conf());
    typesBefore = target.requireUnchanged().toString();
    if (!typesBefore.equals(types)) {
      StoredTypes.requireNoUndoUnderWay(table.ledger.history());
    }
    for (WriteRecord other : plan.outdatedLoads) {
      if (other.timestamp < record.timestamp) {
        table.fail(
            other,
            "Its input changed before it was committed, and " + record.id + " took its place",
            unchanged -> {});
      }
    }
  }

  /** The types come with the cells, so that a load that is refused leaves none. */
  @Override
  public Set<Path> put(WriteRecord record, WriteDigest staged) throws IOException {
    target.storeTypes();
    Set<Path> taken =
        stores == null
            ? Commit.asPuts(table, record, hfiles, options)
            : Commit.inBulk(table, stores);
    if (stores != null) {
      figures.storeFiles = stores.fullest();
      figures.locality = stores.locality();
    }
    target.requireUnchanged();
    return taken;
  }

  private List<Path> requireIntact(WriteDigest staged) throws IOException {
    return intactFiles(staged)
        .orElseThrow(
            () ->
                new IOException(
                    "An HFile in "
                        + SourceFile.shown(staged.hfiles())
                        + " has vanished or changed since it was built"));
  }

  private Optional<List<Path>> intactFiles(WriteDigest staged) throws IOException {
    return Manifest.intactFiles(
        staged.hfiles().getFileSystem(table.cluster.conf()), staged.hfiles());
  }

  /** Returns this run's own build, if it has made one. */
  Optional<CheckedBuild> build() {
    return Optional.ofNullable(build);
  }
}

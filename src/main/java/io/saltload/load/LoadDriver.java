package io.saltload.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.Counts;
import io.saltload.build.Evidence;
import io.saltload.build.Manifest;
import io.saltload.build.Spread;
import io.saltload.input.SourceFile;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadDetail;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.table.Regions;
import io.saltload.table.SplitPlan;
import io.saltload.verify.ScanJobs;
import io.saltload.verify.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Takes a planned load from wherever the ledger says it stands to verified. Every step is safe to
 * repeat, and to run beside another driver of the same load.
 */
final class LoadDriver {
  private final Cluster cluster;
  private final LoadPlan plan;
  private final Reading reading;
  private final Target target;
  private final Ledger ledger;
  private final Steps steps;
  private final boolean wasVerified;

  private LedgerEntry entry;
  private @Nullable CheckedBuild build;
  private @Nullable Verdict verdict;

  LoadDriver(
      Cluster cluster,
      LoadPlan plan,
      Target target,
      Ledger ledger,
      LedgerEntry entry,
      Steps steps) {
    this.cluster = cluster;
    this.plan = plan;
    reading = plan.reading.orElseThrow();
    this.target = target;
    this.ledger = ledger;
    this.entry = entry;
    this.steps = steps;
    wasVerified = entry.record.hasReached(WriteState.VERIFIED);
  }

  /**
   * Returns the verified record, or nothing if the build came out empty and is to change nothing.
   */
  Optional<LedgerEntry> run() throws IOException {
    try {
      return deliver() ? Optional.of(entry) : Optional.empty();
    } catch (IOException | RuntimeException e) {
      // Another driver may have finished meanwhile, and cleared this one's folder away.
      if (!verifiedByAnother(e)) {
        throw e;
      }
      if (!prove(entry.detail().evidence)) {
        throw mismatch();
      }
      return Optional.of(entry);
    }
  }

  private boolean deliver() throws IOException {
    boolean replay = new Preflight(cluster.conf, plan.options, target).mustReplay();
    if (!replay
        && entry.record.hasReached(WriteState.COMMITTING)
        && prove(entry.detail().evidence)) {
      return true;
    }
    Optional<LoadDetail> left = usableBuild();
    if (left.isPresent() && commit(left.get(), record -> {}, true) && prove(left.get().evidence)) {
      return true;
    }
    // Another driver may take the first build over, since the ledger offers it to all.
    while (true) {
      CheckedBuild own = steps.call("build", this::build);
      if (plan.options.leavesWindow(own.built.counts)) {
        return false;
      }
      boolean committed = commit(detailOf(own), countsOf(own), isOffered(own));
      if (prove(own.built.evidence)) {
        return true;
      }
      if (committed || entry.record.hasReached(WriteState.VERIFIED)) {
        throw mismatch();
      }
    }
  }

  /** A build that a larger budget let through is made again, to be refused with its rejects. */
  private Optional<LoadDetail> usableBuild() throws IOException {
    Counts counts = entry.record.counts;
    return entry.record.state == WriteState.BUILT
            && CheckedBuild.refusal(plan.options, counts) == null
            && counts.loaded > 0
            && intactFiles(entry.detail().evidence).isPresent()
        ? Optional.of(entry.detail())
        : Optional.empty();
  }

  /**
   * Builds in a new folder. A load's first build is offered in the ledger, for any driver to
   * commit.
   */
  private CheckedBuild build() throws IOException {
    Path attempt = plan.work.newAttempt(entry.record.id);
    boolean keep = false;
    try {
      SplitPlan regions = Regions.of(cluster.connection, plan.options.table.name).plan();
      CheckedBuild own =
          reading.build(
              target.descriptor, regions, entry.record.timestamp, attempt, steps.progress);
      build = own;
      own.requireAcceptable();
      plan.options.requireRows(own.built.counts);
      keep = !plan.options.leavesWindow(own.built.counts);
      entry =
          keep
              ? ledger.advance(ledger.reread(entry), WriteState.BUILT, countsOf(own), detailOf(own))
              : entry;
      return own;
    } finally {
      if (!keep) {
        plan.work.fs.delete(attempt, true);
        plan.work.removeIfEmpty(attempt.getParent());
      }
    }
  }

  private boolean isOffered(CheckedBuild own) {
    return entry.detail().evidence.folder().equals(own.built.evidence.folder());
  }

  /**
   * Says in the ledger that rows may appear, and then makes them. Returns false if it must not: an
   * offered build's files move as they load, so only one driver may commit those.
   */
  private boolean commit(LoadDetail detail, Consumer<LoadRecord.Builder> counts, boolean offered)
      throws IOException {
    return steps.call(
        "commit",
        () -> {
          Optional<List<Path>> files = intactFiles(detail.evidence);
          plan.delivery.requireUnchanged(cluster.conf);
          target.requireUnchanged();
          do {
            entry = ledger.reread(entry);
            if ((offered && entry.record.state != WriteState.BUILT)
                || (!wasVerified && entry.record.hasReached(WriteState.VERIFIED))) {
              return false;
            }
            if (files.isEmpty()) {
              throw new IOException(
                  "An HFile in "
                      + SourceFile.shown(detail.evidence.hfiles())
                      + " has vanished or changed since it was built");
            }
          } while (!ledger.tryChange(
              entry, counts.andThen(record -> claim(record, detail)), detail));
          entry = ledger.reread(entry);
          Commit.run(
              cluster,
              plan.options.table.name,
              plan.options.mode,
              files.orElseThrow(),
              steps.progress);
          return true;
        });
  }

  private static void claim(LoadRecord.Builder record, LoadDetail detail) {
    record.state =
        record.state.hasReached(WriteState.COMMITTING) ? record.state : WriteState.COMMITTING;
    record.commits =
        Stream.concat(
                record.commits.stream(), Stream.of(detail.evidence.hfiles().toUri().toString()))
            .collect(toList());
  }

  /** Returns whether the table holds the build, and then the ledger says so too. */
  private boolean prove(Evidence evidence) throws IOException {
    return steps.call(
        "verify",
        () -> {
          ScanJobs scans =
              new ScanJobs(
                  cluster.conf,
                  cluster.connection,
                  plan.options.table.name,
                  plan.work.scansFolder(entry.record.id),
                  steps.progress);
          Verdict found = Proof.of(scans, ledger, entry.record, evidence);
          verdict = found;
          entry = ledger.reread(entry);
          if (found.mismatch == null) {
            entry =
                ledger.advance(
                    entry,
                    WriteState.VERIFIED,
                    record -> record.superseded = found.findings.superseded,
                    new LoadDetail(entry.detail().evidence, found.spread()));
          }
          return found.mismatch == null;
        });
  }

  private SaltloadException mismatch() throws IOException {
    return new SaltloadException(
        SaltloadException.Kind.MISMATCH,
        "The table does not hold what load %s wrote: %s. The same command builds and commits it"
            + " again, which cannot bring back rows that were deleted since it began. %s",
        entry.record.id,
        requireNonNull(verdict).mismatch,
        Advice.loadAgain(ledger.history().laterWrites(entry.record)));
  }

  private boolean verifiedByAnother(Exception failure) {
    try {
      entry = ledger.reread(entry);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    return !wasVerified && entry.record.hasReached(WriteState.VERIFIED);
  }

  /** Returns what is known by now, also after a failure. */
  LoadFigures figures() {
    return LoadFigures.of(entry, build, verdict);
  }

  private Optional<List<Path>> intactFiles(Evidence evidence) throws IOException {
    return Manifest.intactFiles(evidence.hfiles().getFileSystem(cluster.conf), evidence.hfiles());
  }

  private static Consumer<LoadRecord.Builder> countsOf(CheckedBuild own) {
    return record -> {
      record.counts = own.built.counts;
      record.rejects = own.rejects;
      record.span = own.built.evidence.span();
    };
  }

  private static LoadDetail detailOf(CheckedBuild own) {
    return new LoadDetail(own.built.evidence, new Spread(List.of(), own.built.tally.timeline));
  }
}

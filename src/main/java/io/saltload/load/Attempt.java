package io.saltload.load;

import io.saltload.SaltloadException;
import io.saltload.build.Built;
import io.saltload.build.Evidence;
import io.saltload.build.Manifest;
import io.saltload.input.SourceFile;
import io.saltload.key.KeyLayout;
import io.saltload.load.LoadRecord.State;
import io.saltload.table.Regions;
import io.saltload.table.SplitPlan;
import io.saltload.verify.ScanJobs;
import io.saltload.verify.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Takes a planned load from wherever the ledger says it stands to done. Every step is safe to
 * repeat.
 */
final class Attempt {
  private final Cluster cluster;
  private final LoadOptions options;
  private final Plan plan;
  private final Target target;
  private final Ledger ledger;
  private final WorkDir work;
  private final Steps steps;
  private final LoadResult result;

  private final ScanJobs scans;
  private Ledger.Entry entry;

  /** Whether the ledger offers this attempt's latest build to every driver. */
  private boolean offered;

  Attempt(
      Cluster cluster,
      LoadOptions options,
      Plan plan,
      Target target,
      Ledger ledger,
      Ledger.Entry entry,
      WorkDir work,
      Steps steps,
      LoadResult result) {
    this.cluster = cluster;
    this.options = options;
    this.plan = plan;
    this.target = target;
    this.ledger = ledger;
    this.entry = entry;
    this.work = work;
    this.steps = steps;
    this.result = result;

    scans =
        new ScanJobs(
            cluster.conf,
            cluster.connection,
            options.table.name,
            work.newAttempt(entry.record.id),
            steps.progress);
  }

  /** Returns false if the build came out empty, and so nothing was done. */
  boolean run() throws IOException {
    try {
      if (!resume() && !buildAndCommit()) {
        return false;
      }
    } catch (IOException | RuntimeException e) {
      // Another driver may have finished meanwhile, and cleared this attempt's folder away.
      if (!reachedByAnother(State.VERIFIED, e)) {
        throw e;
      }
    }
    result.show(entry);
    result.verified = true;
    try {
      if (options.replace) {
        steps.run("replace", this::replace);
      }
    } catch (IOException e) {
      if (!reachedByAnother(State.DONE, e)) {
        throw e;
      }
    }
    entry = ledger.advance(entry, State.DONE, record -> {}, null);
    result.show(entry);
    work.tidy(cluster.conf, entry.record.id, entry.detail().evidence);
    return true;
  }

  private boolean reachedByAnother(State state, Exception failure) {
    try {
      entry = ledger.reread(entry);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    return !entry.record.state.isBefore(state);
  }

  /**
   * Finishes what earlier attempts left, if that needs no new build. Returns whether it is
   * verified.
   */
  private boolean resume() throws IOException {
    // A build that a larger budget let through is made again, to be refused with its rejects.
    if (entry.record.state == State.BUILT && Plan.refusal(options, entry.record.counts) == null) {
      steps.run(
          "commit",
          () -> {
            Optional<List<Path>> files = intactFiles(entry.detail().evidence);
            if (files.isPresent()) {
              commitIfClaimed(files.get());
            }
          });
    }
    if (entry.record.state == State.COMMITTING) {
      verify(entry.detail().evidence, record -> {});
    }
    return !entry.record.state.isBefore(State.VERIFIED);
  }

  private boolean buildAndCommit() throws IOException {
    Built built = steps.call("build", this::build);
    if (isEmpty(built)) {
      return false;
    }
    if (!steps.call("commit", () -> commitOwn(built))) {
      return resume() || buildAndCommit();
    }
    String mismatch = verify(built.evidence, countsOf(built));
    if (mismatch != null) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "The table does not hold what load %s wrote: %s. The same command builds and commits it"
              + " again; if rows were deleted since it began, pass --force",
          entry.record.id,
          mismatch);
    }
    return true;
  }

  /**
   * Builds in a new folder. The first build of a load is offered in the ledger, for any driver to
   * commit.
   */
  private Built build() throws IOException {
    Path attempt = work.newAttempt(entry.record.id);
    boolean keep = false;
    try {
      SplitPlan regions = Regions.of(cluster.connection, options.table.name).plan();
      Built built = plan.build(target.descriptor, regions, entry.record.timestamp, attempt, result);
      keep = !isEmpty(built);
      offered =
          keep
              && entry.record.state == State.PLANNED
              && ledger.tryAdvance(entry, State.BUILT, countsOf(built), detailOf(built));
      entry = ledger.reread(entry);
      return built;
    } finally {
      if (!keep) {
        work.fs.delete(attempt, true);
        work.removeIfEmpty(attempt.getParent());
      }
    }
  }

  private boolean isEmpty(Built built) {
    return built.counts.loaded == 0 && !options.mayEmptyWindow();
  }

  /** Returns false if another driver took the build over. */
  private boolean commitOwn(Built built) throws IOException {
    Optional<List<Path>> files = intactFiles(built.evidence);
    if (files.isEmpty()) {
      entry = ledger.reread(entry);
      if (offered && entry.record.state != State.BUILT) {
        return false;
      }
      throw new IOException(
          "An HFile in "
              + SourceFile.shown(built.evidence.hfiles())
              + " has vanished or changed since it was built");
    }
    if (offered) {
      return commitIfClaimed(files.get());
    }
    requireNothingChanged();
    entry = ledger.advance(entry, State.COMMITTING, countsOf(built), detailOf(built));
    Commit.run(cluster, options.table.name, options.mode, files.get(), steps.progress);
    return true;
  }

  /**
   * The offered build's files move as they load, so only the driver that advances the record may.
   */
  private boolean commitIfClaimed(List<Path> files) throws IOException {
    requireNothingChanged();
    boolean claimed =
        entry.record.state == State.BUILT
            && ledger.tryAdvance(entry, State.COMMITTING, record -> {}, null);
    entry = ledger.reread(entry);
    if (claimed) {
      Commit.run(cluster, options.table.name, options.mode, files, steps.progress);
    }
    return claimed;
  }

  private void requireNothingChanged() throws IOException {
    plan.requireSameInput();
    target.requireUnchanged();
  }

  /** Returns how the table differs from a build, or null once the ledger has it as verified. */
  private @Nullable String verify(Evidence evidence, Consumer<LoadRecord> counts)
      throws IOException {
    long timestamp = entry.record.timestamp;
    return steps.call(
            "verify",
            () -> {
              Verdict verdict =
                  scans.prove(evidence, timestamp, () -> ledger.replacedSince(timestamp));
              result.show(verdict);
              result.superseded = verdict.findings.superseded;
              entry =
                  verdict.mismatch != null
                      ? ledger.reread(entry)
                      : ledger.advance(
                          entry,
                          State.VERIFIED,
                          counts,
                          new LoadRecord.Detail(evidence, result.regions, result.timeline));
              return verdict;
            })
        .mismatch;
  }

  /** Counts before it deletes, so that a resumed correction reports the same figure. */
  private void replace() throws IOException {
    KeyLayout keys = plan.rules.keys;
    if (entry.record.state == State.VERIFIED) {
      long removed = scans.countRemoved(keys, options.rows.window, entry.record.timestamp, null);
      entry = ledger.advance(entry, State.REPLACING, record -> record.removed = removed, null);
    }
    if (entry.record.state == State.REPLACING) {
      scans.remove(keys, options.rows.window, entry.record.timestamp);
    }
  }

  private Optional<List<Path>> intactFiles(Evidence evidence) throws IOException {
    return Manifest.intactFiles(evidence.hfiles().getFileSystem(cluster.conf), evidence.hfiles());
  }

  private Consumer<LoadRecord> countsOf(Built built) {
    return record -> {
      record.counts = built.counts;
      record.rejects = result.rejects;
    };
  }

  private static LoadRecord.Detail detailOf(Built built) {
    return new LoadRecord.Detail(built.evidence, List.of(), built.tally.timeline);
  }
}

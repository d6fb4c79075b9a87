package io.saltload.write.load;

import static io.saltload.SaltloadException.badData;
import static io.saltload.SaltloadException.badOptions;

import io.saltload.build.BuildResult;
import io.saltload.build.FileFindings;
import io.saltload.build.rows.RowOptions;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Allow;
import io.saltload.input.record.Blame;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.ledger.Counts;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.write.TableWork;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.FileChanges;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.LoadPlan;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A finished build with its rejects set aside, and whether it may be committed. */
final class CheckedBuild {
  /** Copying is serial, and a load that fails with this many has one cause, not a million. */
  private static final long REJECTS_KEPT_ON_FAILURE = 1_000_000;

  final BuildResult built;
  final FileChanges changes;
  final List<String> firstRejects;

  /** The folder of rejects, if there is one. */
  final @Nullable String rejects;

  private final LoadOptions options;
  private final LoadInput input;
  private final TableWork table;
  private final WriteRecord load;
  private final boolean keepsRejects;

  /** Builds. */
  CheckedBuild(LoadPlan plan, TableWork table, WriteRecord load, SplitPlan splits, Path attempt)
      throws IOException {
    this.table = table;
    this.load = load;
    options = plan.options;
    input = plan.input.orElseThrow();
    changes = input.changesFor(table, load);
    built = input.build(table, splits, changes, attempt);
    keepsRejects = !table.hidesPlainText(options.safeguards);
    firstRejects = built.firstRejects();
    if (built.counts.rejected == 0 || options.dryRun || !keepsRejects) {
      rejects = null;
      return;
    }
    Path folder = WorkDir.rejectsBeside(attempt);
    boolean passes =
        options.onlyNew
            ? built.files.stream().allMatch(file -> refusal(file) == null)
            : refusal(options, built.counts) == null;
    built.writeRejects(
        folder.getFileSystem(table.cluster.conf()),
        folder,
        passes ? Long.MAX_VALUE : REJECTS_KEPT_ON_FAILURE);
    rejects = SourceFile.shown(folder);
  }

  void requireAcceptable() throws IOException {
    requireNoFileAtFault();
    Counts counts = built.counts;
    String refusal = options.onlyNew ? null : refusal(options, counts);
    if (refusal != null) {
      throw badData("%s; no row was loaded. The first is %s", refusal, firstRejects.get(0));
    }
    if (options.rows.onConflict == RowOptions.OnConflict.FAIL && counts.conflicts > 0) {
      throw badData(
          "%,d record(s) conflict with another of the same time and id; no row was loaded. %s",
          counts.conflicts, built.firstConflict().orElseThrow());
    }
    options.requireRows(counts);
    input.warningsOf(built).forEach(table.steps::warn);
  }

  /**
   * Under --only-new each file is judged by itself, so that it does not matter which others came
   * with it.
   */
  private void requireNoFileAtFault() throws IOException {
    Blame blame = new Blame();
    if (!load.hasReached(WriteState.COMMITTING)) {
      input.blame(built, blame);
    }
    for (FileFindings file : built.files) {
      String name = file.input.shownName();
      String refusal = options.onlyNew ? refusal(file) : null;
      if (refusal != null) {
        blame.add(
            file.input, badData("In %s, %s. The first is %s", name, refusal, file.firstReject));
      } else if (file.rejected > 0
          && !keepsRejects
          && (options.onlyNew || refusal(options, built.counts) == null)) {
        blame.add(
            file.input,
            badOptions(
                "The table is encrypted, but the folder of %,d rejected record(s) would not be; no"
                    + " row was loaded. Mend them, use a --work-dir in an encryption zone, or pass"
                    + " %s. The first is %s",
                built.counts.rejected, Allow.PLAIN_TEXT.option(), file.firstReject));
      } else if (options.onlyNew
          && options.rows.onConflict == RowOptions.OnConflict.FAIL
          && file.conflict != null) {
        blame.add(
            file.input, badData("Records of the same time and id conflict: %s", file.conflict));
      }
    }
    changes.blame(built, blame);
    blame.throwFirst();
    if (!load.hasReached(WriteState.COMMITTING)) {
      input.requireMeant(built);
    }
  }

  private @Nullable String refusal(FileFindings file) {
    return refusal(options, file.rejected, file.read, file.rejected < file.read);
  }

  /** Returns why a load with these counts has too many rejects, or null if it has not. */
  static @Nullable String refusal(LoadOptions options, Counts counts) {
    return refusal(
        options,
        counts.rejected,
        counts.read,
        counts.loaded + counts.known + counts.otherWindows > 0);
  }

  private static @Nullable String refusal(
      LoadOptions options, long rejected, long read, boolean leavesAny) {
    if (rejected == 0) {
      return null;
    }
    String fact = String.format(Locale.ROOT, "%,d of %,d record(s) were rejected", rejected, read);
    if (options.replace) {
      return fact + ", and --replace would delete their rows";
    }
    if (!options.budget.allows(rejected, read)) {
      return fact
          + (options.input.isImportTsv
              ? ", and -Dimporttsv.skip.bad.lines=true is not stated"
              : ", over --max-rejects " + options.budget);
    }
    return leavesAny ? null : fact + ", which leaves none";
  }
}

package io.saltload.write.load;

import static io.saltload.SaltloadException.badData;
import static io.saltload.SaltloadException.badOptions;

import io.saltload.build.BuildResult;
import io.saltload.build.rows.RowOptions;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Allow;
import io.saltload.ledger.Counts;
import io.saltload.write.WorkDir;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A finished build with its rejects set aside, and whether it may be committed. */
final class CheckedBuild {
  /** Copying is serial, and a load that fails with this many has one cause, not a million. */
  private static final long REJECTS_KEPT_ON_FAILURE = 1_000_000;

  final BuildResult built;
  final List<String> firstRejects;

  /** The folder of rejects, if there is one. */
  final @Nullable String rejects;

  private final LoadOptions options;
  private final boolean keepsRejects;

  CheckedBuild(
      Configuration conf,
      LoadOptions options,
      BuildResult built,
      Path attempt,
      boolean keepsRejects)
      throws IOException {
    this.built = built;
    this.options = options;
    this.keepsRejects = keepsRejects;
    firstRejects = built.firstRejects();
    if (built.counts.rejected == 0 || options.dryRun || !keepsRejects) {
      rejects = null;
      return;
    }
    Path folder = WorkDir.rejectsBeside(attempt);
    built.writeRejects(
        folder.getFileSystem(conf),
        folder,
        refusal(options, built.counts) == null ? Long.MAX_VALUE : REJECTS_KEPT_ON_FAILURE);
    rejects = SourceFile.shown(folder);
  }

  void requireAcceptable() {
    Counts counts = built.counts;
    String refusal = refusal(options, counts);
    if (refusal != null) {
      throw badData("%s; no row was loaded. The first is %s", refusal, firstRejects.get(0));
    }
    if (counts.rejected > 0 && !keepsRejects) {
      throw badOptions(
          "The table is encrypted, but the folder of %,d rejected record(s) would not be; no row"
              + " was loaded. Mend them, use a --work-dir in an encryption zone, or pass %s. The"
              + " first is %s",
          counts.rejected, Allow.PLAIN_TEXT.option(), firstRejects.get(0));
    }
    if (options.rows.onConflict == RowOptions.OnConflict.FAIL && counts.conflicts > 0) {
      throw badData(
          "%,d record(s) conflict with another of the same time and id; no row was loaded. %s",
          counts.conflicts, built.firstConflict().orElseThrow());
    }
    options.requireRows(counts);
  }

  /** Returns why a load with these counts has too many rejects, or null if it has not. */
  static @Nullable String refusal(LoadOptions options, Counts counts) {
    if (counts.rejected == 0) {
      return null;
    }
    String rejected =
        String.format(
            Locale.ROOT, "%,d of %,d record(s) were rejected", counts.rejected, counts.read);
    if (options.replace) {
      return rejected + ", and --replace would delete their rows";
    }
    if (!options.budget.allows(counts.rejected, counts.read)) {
      return rejected + ", over --max-rejects " + options.budget;
    }
    return counts.loaded == 0 && counts.otherWindows == 0 ? rejected + ", which leaves none" : null;
  }
}

package io.saltload.load;

import static io.saltload.SaltloadException.badData;

import io.saltload.SaltloadException;
import io.saltload.build.BuildJob;
import io.saltload.build.Built;
import io.saltload.build.Counts;
import io.saltload.build.RowOptions;
import io.saltload.build.RowRules;
import io.saltload.input.InputFiles;
import io.saltload.input.Names;
import io.saltload.input.SourceFile;
import io.saltload.input.Survey;
import io.saltload.key.ByteText;
import io.saltload.table.Regions;
import io.saltload.table.SplitPlan;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * A load's files, read at the top and checked against the options and the table. Changes nothing.
 */
final class Plan {
  /** Copying is serial, and a load that fails with this many has one cause, not a million. */
  private static final long REJECTS_KEPT_ON_FAILURE = 1_000_000;

  final Survey survey;
  final RowRules rules;
  final Regions regions;
  private final Configuration conf;
  private final LoadOptions options;
  private final InputFiles files;
  private final Steps steps;

  Plan(Configuration conf, LoadOptions options, InputFiles files, Target target, Steps steps)
      throws IOException {
    this.conf = conf;
    this.options = options;
    this.files = files;
    this.steps = steps;
    survey = new Survey(conf, options.input, files.files());
    rules = new RowRules(conf, options.input, options.rows, target.layout.keys(), survey);
    regions = target.regions(survey, rules);
    if (survey.hasRecords()) {
      announce(target);
    }
  }

  private void announce(Target target) throws IOException {
    steps.progress.note(
        String.format(
            Locale.ROOT,
            "%,d file(s); times read as %s, in %s unless they carry an offset; %s; %d regions",
            files.files().size(),
            String.join(" or ", rules.timeFormats),
            options.input.zone.equals("Z") ? "UTC" : options.input.zone,
            rules.keys,
            regions.plan().regions()));
    if (rules.keys.idColumns().isEmpty()) {
      steps.progress.note("Without --id, a corrected record is a new row beside the old one");
    }
    survey.files().stream()
        .max(Comparator.comparingInt(file -> survey.preamble(file).titles))
        .filter(file -> survey.preamble(file).titles > 0)
        .ifPresent(
            file ->
                steps.warn(
                    "Passed over "
                        + survey.preamble(file).titles
                        + " line(s) above the header of "
                        + file.shownPath()
                        + " as titles"));
    survey
        .paddedValue()
        .ifPresent(
            value ->
                steps.warn(
                    "The value "
                        + value
                        + " starts with a space. Values are never trimmed, in keys either"));
    regions.plan().imbalance(rules.keys.buckets()).ifPresent(steps::warn);
    target
        .unheededOptions()
        .forEach(what -> steps.warn("The table exists, so it keeps " + what + " that it has"));
    if (!target.exists
        && options.table.regions != null
        && regions.plan().regions() < options.table.regions) {
      steps.warn("The input has too few distinct times for " + options.table.regions + " regions");
    }
    for (RowOptions.Pick pick : options.rows.picks) {
      if (!survey.jsonNames().isEmpty() && Names.find(survey.jsonNames(), pick.name) < 0) {
        steps.warn(
            "None of the first records has the field "
                + ByteText.quote(pick.name)
                + " that --columns names");
      }
    }
  }

  /** Builds, puts the counts in the result, and refuses a build that must not be committed. */
  Built build(
      TableDescriptor table, SplitPlan splits, long timestamp, Path attempt, LoadResult result)
      throws IOException {
    Built built;
    try {
      built =
          new BuildJob(conf, survey, rules, table, splits, timestamp).run(attempt, steps.progress);
    } finally {
      // Also when the build failed: a file that is still being written looks damaged.
      requireSameInput();
    }
    result.counts = built.counts;
    result.firstRejects = built.firstRejects();
    result.timeline = built.tally.timeline;
    String refusal = refusal(options, built.counts);
    if (built.counts.rejected > 0 && !options.dryRun) {
      Path folder = WorkDir.rejectsBeside(attempt);
      built.writeRejects(
          folder.getFileSystem(conf),
          folder,
          refusal == null ? Long.MAX_VALUE : REJECTS_KEPT_ON_FAILURE);
      result.rejects = SourceFile.shown(folder);
    }
    if (refusal != null) {
      throw badData("%s; no row was loaded. The first is %s", refusal, result.firstRejects.get(0));
    }
    if (options.rows.onConflict == RowOptions.OnConflict.FAIL && built.counts.conflicts > 0) {
      throw badData(
          "%,d record(s) conflict with another of the same time and id; no row was loaded. %s. Add"
              + " to --id what tells them apart, or pass --on-conflict first or last%s",
          built.counts.conflicts,
          built.firstConflict().orElseThrow(),
          built.counts.ambiguousTimes > 0
              ? ". Daylight saving repeats or skips some of these times"
              : "");
    }
    return built;
  }

  /** Returns why a load with these counts has too many rejects, or null if it has not. */
  static @Nullable String refusal(LoadOptions options, Counts counts) {
    if (counts.rejected == 0) {
      return null;
    }
    String rejected =
        String.format(
            Locale.ROOT, "%,d of %,d record(s) were rejected", counts.rejected, counts.read);
    if (!options.budget.allows(counts)) {
      return rejected + ", over --max-rejects " + options.budget;
    }
    if (options.replace) {
      return rejected + ", and --replace would delete their rows";
    }
    return counts.loaded == 0 ? rejected + ", which leaves none" : null;
  }

  void requireSameInput() throws IOException {
    Set<String> before = new HashSet<>(files.fingerprints());
    InputFiles now = new InputFiles(conf, options.inputs);
    Set<String> after = new HashSet<>(now.fingerprints());
    Optional<SourceFile> changed =
        Stream.concat(files.files().stream(), now.files().stream())
            .filter(
                file -> !before.contains(file.fingerprint()) || !after.contains(file.fingerprint()))
            .findFirst();
    if (changed.isPresent()) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "The input changed during the load, at %s, so no row was loaded; run the same command"
              + " once it is complete",
          changed.get().shownPath());
    }
  }
}

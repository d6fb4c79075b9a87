package io.saltload.load;

import io.saltload.build.BuildJob;
import io.saltload.build.Built;
import io.saltload.build.RowOptions;
import io.saltload.build.RowRules;
import io.saltload.input.Names;
import io.saltload.input.Survey;
import io.saltload.job.Progress;
import io.saltload.key.ByteText;
import io.saltload.table.Regions;
import io.saltload.table.SplitPlan;
import java.io.IOException;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** How a load's files will be read: their tops, checked against the options and the table. */
final class Reading {
  private static final Pattern TYPE_SUFFIX =
      Pattern.compile(
          "(?i)[^:]*:.*:(string|text|varchar|bool|boolean|short|int|integer|long|bigint|float|double|decimal|date|timestamp|binary)");

  final Survey survey;
  final RowRules rules;
  final Regions regions;
  private final Configuration conf;
  private final LoadOptions options;
  private final Delivery delivery;

  Reading(Configuration conf, LoadOptions options, Delivery delivery, Target target)
      throws IOException {
    this.conf = conf;
    this.options = options;
    this.delivery = delivery;
    survey = new Survey(conf, options.input, delivery.files());
    rules = new RowRules(conf, options.input, options.rows, target.layout.keys(), survey);
    regions = target.regions(survey, rules);
  }

  /** Says what was chosen, and warns of what may be a slip. */
  void announce(Target target, Steps steps) throws IOException {
    steps.progress.note(
        String.format(
            Locale.ROOT,
            "%,d file(s); times read as %s, in %s unless they carry an offset; %s; %d regions",
            delivery.files().size(),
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
      String stored = pick.column.toString();
      if (TYPE_SUFFIX.matcher(stored).matches()
          && !TYPE_SUFFIX.matcher("d:" + pick.name).matches()) {
        steps.warn(
            "--columns stores "
                + ByteText.quote(pick.name)
                + " in the column "
                + ByteText.quote(stored)
                + ": all after the family is a name, not a type");
      }
      if (!survey.jsonNames().isEmpty() && Names.find(survey.jsonNames(), pick.name) < 0) {
        steps.warn(
            "None of the first records has the field "
                + ByteText.quote(pick.name)
                + " that --columns names");
      }
    }
  }

  CheckedBuild build(
      TableDescriptor table, SplitPlan splits, long timestamp, Path attempt, Progress progress)
      throws IOException {
    Built built;
    try {
      built = new BuildJob(conf, survey, rules, table, splits, timestamp).run(attempt, progress);
    } finally {
      // Also when the build failed: a file that is still being written looks damaged.
      delivery.requireUnchanged(conf);
    }
    return new CheckedBuild(conf, options, built, attempt);
  }
}

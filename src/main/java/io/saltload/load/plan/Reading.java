package io.saltload.load.plan;

import io.saltload.hfile.BuildJob;
import io.saltload.hfile.BuildResult;
import io.saltload.internal.Imbalance;
import io.saltload.internal.Printable;
import io.saltload.load.CheckedBuild;
import io.saltload.load.Steps;
import io.saltload.load.options.LoadOptions;
import io.saltload.mapping.RowOptions;
import io.saltload.mapping.RowRules;
import io.saltload.platform.Progress;
import io.saltload.source.InputSample;
import io.saltload.source.Names;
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
public final class Reading {
  private static final Pattern TYPE_SUFFIX =
      Pattern.compile(
          "(?i)[^:]*:.*:(string|text|varchar|bool|boolean|short|int|integer|long|bigint|float|double|decimal|date|timestamp|binary)");

  final InputSample sample;
  public final RowRules rules;
  public final Regions regions;
  private final Configuration conf;
  private final LoadOptions options;
  private final Delivery delivery;

  Reading(Configuration conf, LoadOptions options, Delivery delivery, TargetTable target)
      throws IOException {
    this.conf = conf;
    this.options = options;
    this.delivery = delivery;
    sample = new InputSample(conf, options.input, delivery.files());
    rules = new RowRules(conf, options.input, options.rows, target.layout, sample);
    regions = target.regions(sample, rules);
  }

  /** Says what was chosen, and warns of what may be a slip. */
  void announce(TargetTable target, Steps steps) throws IOException {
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
    sample.heads.files().stream()
        .max(Comparator.comparingInt(file -> sample.heads.of(file).titles))
        .filter(file -> sample.heads.of(file).titles > 0)
        .ifPresent(
            file ->
                steps.warn(
                    "Passed over "
                        + sample.heads.of(file).titles
                        + " line(s) above the header of "
                        + file.shownPath()
                        + " as titles"));
    sample
        .paddedValue()
        .ifPresent(
            value ->
                steps.warn(
                    "The value "
                        + value
                        + " starts with a space. Values are never trimmed, in keys either"));
    Imbalance.of(regions.plan().salts(rules.keys.buckets()), rules.keys.buckets())
        .ifPresent(steps::warn);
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
                + Printable.quote(pick.name)
                + " in the column "
                + Printable.quote(stored)
                + ": all after the family is a name, not a type");
      }
      if (!sample.looseNames().isEmpty() && Names.find(sample.looseNames(), pick.name) < 0) {
        steps.warn(
            "None of the first records has the field "
                + Printable.quote(pick.name)
                + " that --columns names");
      }
    }
  }

  public CheckedBuild build(
      TableDescriptor table, SplitPlan splits, long timestamp, Path attempt, Progress progress)
      throws IOException {
    BuildResult built;
    try {
      built =
          new BuildJob(conf, sample.heads, rules, table, splits, timestamp).run(attempt, progress);
    } finally {
      // Also when the build failed: a file that is still being written looks damaged.
      delivery.requireUnchanged(conf);
    }
    return new CheckedBuild(conf, options, built, attempt);
  }
}

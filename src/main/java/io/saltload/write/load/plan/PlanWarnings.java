package io.saltload.write.load.plan;

import io.saltload.SaltloadException;
import io.saltload.build.BuildResult;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputHeads;
import io.saltload.input.InputSample;
import io.saltload.input.record.Names;
import io.saltload.input.record.OwnColumns;
import io.saltload.internal.Imbalance;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.write.Steps;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Says what a plan chose, and warns of what changes no row that the input gives. */
final class PlanWarnings {

  private final LoadInput reading;
  private final InputSample sample;
  private final LoadOptions options;
  private final Steps steps;

  PlanWarnings(LoadInput reading, LoadOptions options, Steps steps) {
    this.reading = reading;
    sample = reading.sample;
    this.options = options;
    this.steps = steps;
  }

  void announce(int files) throws IOException {
    RowRules rules = reading.rules;
    steps.progress.note(
        String.format(
            Locale.ROOT,
            "%,d file(s); %s%s; %d regions",
            files,
            rules.timeFormats.isEmpty()
                ? ""
                : "times read as "
                    + String.join(" or ", rules.timeFormats)
                    + ", in "
                    + (options.input.zone.equals("Z") ? "UTC" : options.input.zone)
                    + " unless they carry an offset; ",
            rules.keys,
            reading.regions.plan().regions()));
    if (rules.keys.hashesContent()) {
      steps.progress.note("Without --id, a corrected record is a new row beside the old one");
    }
    inFiles();
    inTable(reading.target, reading.regions.plan(), rules.keys.buckets());
    inColumns();
    if (options.sourceTable != null) {
      inSourceTable();
    }
  }

  private void inSourceTable() {

    if (!reading.target.exists
        && options.table.splits == null
        && reading.regions.plan().regions() > reading.rules.keys.buckets()) {
      steps.warn(
          "A table lends only its first rows to the sample, so more regions than buckets may be"
              + " uneven; pass --splits instead");
    }
  }

  private void inFiles() {
    InputHeads heads = sample.heads;
    heads.files().stream()
        .max(Comparator.comparingInt(file -> heads.of(file).titles))
        .filter(file -> heads.of(file).titles > 0)
        .ifPresent(
            file ->
                steps.warn(
                    "Passed over "
                        + heads.of(file).titles
                        + " line(s) above the header of "
                        + file.shownName()
                        + " as titles"));
    sample
        .paddedValue()
        .filter(value -> options.input.trim == null)
        .ifPresent(
            value ->
                steps.warn(
                    "The value "
                        + value
                        + " starts with a space, which stays. To drop such spaces,"
                        + " pass --trim"));
    Suspicions.foldersLeftOut(sample)
        .forEach(
            name ->
                steps.warn(
                    "The folder "
                        + Printable.quote(name + "=")
                        + " is left out, so that this older table keeps its keys. To make it a"
                        + " column, name it in --columns, --id or --time"));
  }

  private void inTable(TargetTable target, SplitPlan regions, int buckets) throws IOException {
    // Inside its buckets, an id-first table is rightly cut where its ids are.
    if (target.layout.keys().template().isEmpty()
        && (!target.layout.keys().format().groupsIds() || regions.regions() <= buckets)) {
      Imbalance.of(regions.salts(buckets), buckets).ifPresent(steps::warn);
    }
    target
        .unheededOptions()
        .forEach(what -> steps.warn("The table exists, so it keeps " + what + " that it has"));
    if (!target.exists
        && options.table.regions != null
        && regions.regions() < options.table.regions) {
      steps.warn(
          "The input has too few distinct times or keys for " + options.table.regions + " regions");
    }
  }

  private void inColumns() {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<List<String>> lists = new HashSet<>();
    sample.heads.inputs().stream()
        .map(file -> sample.heads.namesOf(file, sample.looseNames()))
        .filter(lists::add)
        .forEach(
            names -> {
              known.addAll(Names.labelled(names));
              if (OwnColumns.marks(names)) {
                names.forEach(name -> known.add(OwnColumns.qualifierOf(name)));
              }
            });
    for (RowOptions.Pick pick : options.rows.picks) {

      if (!known.contains(pick.name)) {
        unknown(pick.name, "--columns");
      }
      known.add(pick.column.qualifier());
    }
    options.table.types.keySet().stream()
        .filter(name -> !known.contains(name) && reading.target.isNewlyTyped(name))
        .forEach(name -> unknown(name, "--types"));
  }

  private void unknown(String name, String option) {
    if (sample.heads.sources().stream().allMatch(source -> source.names().isPresent())
        && !sample.heads.inputs().isEmpty()) {
      throw SaltloadException.badOptions(
          "No file has the column %s, which %s names; the columns of the first are %s",
          Printable.quote(name),
          option,
          Names.show(sample.heads.namesOf(sample.heads.inputs().get(0), List.of())));
    }
    steps.warn(
        "None of the first records has the field "
            + Printable.quote(name)
            + " that "
            + option
            + " names");
  }

  static Optional<String> afterBuild(BuildResult built, RowRules rules, boolean firstRows) {
    int filled = built.digest.filledBuckets().size();
    return firstRows
            && rules.keys.format().groupsIds()
            && filled > 0
            && 2 * filled <= rules.keys.buckets()
        ? Optional.of(
            "Few ids fill few buckets: with --key-order id-first, these rows fall in "
                + filled
                + " of "
                + rules.keys.buckets()
                + ", and load the regions unevenly. Unless many more ids will follow, time-first"
                + " spreads them better")
        : Optional.empty();
  }
}

package io.saltload.load;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.BucketSum;
import io.saltload.build.Built;
import io.saltload.build.Counts;
import io.saltload.input.InputFiles;
import io.saltload.job.Progress;
import io.saltload.key.ByteText;
import io.saltload.key.KeyTime;
import io.saltload.key.TimeWindow;
import io.saltload.verify.ScanJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;

/**
 * One run of a load: plans it, and then finds it done, tries it dry, or takes it through its steps.
 */
public final class Load {
  private static final int PROBED_BUCKETS = 8;
  private static final int SAMPLE_KEYS = 5;

  private final Cluster cluster;
  private final LoadOptions options;
  private final LoadResult result;
  private final Steps steps;

  private Load(Cluster cluster, LoadOptions options, Progress progress) {
    this.cluster = cluster;
    this.options = options;
    result = new LoadResult(options.table.name);
    steps = new Steps(progress, result);
  }

  /** Runs a load. A failure is in the result, beside the counts so far. */
  public static LoadResult run(Cluster cluster, LoadOptions options, Progress progress) {
    Load load = new Load(cluster, options, progress);
    try {
      load.run();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      load.result.fail(e);
    }
    warningsOf(load.result.counts).forEach(load.steps::warn);
    return load.result;
  }

  private void run() throws IOException {
    WorkDir work = new WorkDir(cluster.conf, options.workDir, options.table.name);
    steps.call("plan", () -> plan(work)).run();
  }

  /** Refuses whatever can be refused before anything changes, and returns what is left to do. */
  private Steps.Action plan(WorkDir work) throws IOException {
    work.requireOutside(cluster.conf, options.inputs);
    InputFiles files = new InputFiles(cluster.conf, options.inputs);
    Target target = Target.inspect(cluster, options.table, options.families());
    if (files.files().isEmpty()) {
      return () -> nothingToLoad("No input file at " + String.join(", ", options.inputs));
    }
    if (!files.missing().isEmpty()) {
      String missing = "No input file at " + String.join(", ", files.missing());
      if (!options.mayFindNothing()) {
        return () -> nothingToLoad(missing);
      }
      steps.warn(missing);
    }
    Optional<Ledger.Entry> earlier =
        target.exists && !options.dryRun ? earlier(target, files) : Optional.empty();
    if (!options.force
        && earlier.isPresent()
        && earlier.get().record.state == LoadRecord.State.DONE) {
      return () -> alreadyLoaded(target, earlier.get(), work);
    }
    Plan plan = new Plan(cluster.conf, options, files, target, steps);
    result.timeFormats = plan.rules.timeFormats;
    // A header alone can still say that a window is now empty.
    if (!plan.survey.hasRecords()
        && !(options.mayEmptyWindow() && target.exists && !plan.survey.files().isEmpty())) {
      return () -> nothingToLoad("No record in " + String.join(", ", options.inputs));
    }
    return options.dryRun
        ? () -> dryRun(plan, target, work)
        : () -> load(plan, target, files, work);
  }

  private void load(Plan plan, Target planned, InputFiles files, WorkDir work) throws IOException {
    Target target = steps.call("presplit", () -> planned.establish(plan.regions.plan()));
    Ledger ledger = ledger(target);
    Ledger.Entry entry = steps.call("plan", () -> savePlan(target, files));
    result.loadId = entry.record.id;
    if (new Attempt(cluster, options, plan, target, ledger, entry, work, steps, result).run()) {
      result.status = result.counts.loaded == 0 ? "empty" : "loaded";
    } else {
      nothingToLoad("No record lies in the window " + options.rows.window);
    }
  }

  private Ledger.Entry savePlan(Target target, InputFiles files) throws IOException {
    Optional<Ledger.Entry> earlier = earlier(target, files);
    if (earlier.isPresent() && !options.force) {
      return earlier.get();
    }
    LoadRecord record = new LoadRecord();
    record.hash = LoadHash.of(target.layout, files, options);
    record.files = files.files().size();
    record.firstFile = files.files().get(0).shownPath();
    record.replaces = options.replace ? options.rows.window : null;
    return requireHash(ledger(target).begin(options.loadId, record, earlier), record.hash);
  }

  private Optional<Ledger.Entry> earlier(Target target, InputFiles files) throws IOException {
    String hash = LoadHash.of(target.layout, files, options);
    return ledger(target)
        .latest(options.loadId, hash)
        .map(entry -> options.force ? entry : requireHash(entry, hash));
  }

  private static Ledger.Entry requireHash(Ledger.Entry entry, String hash) {
    if (!entry.record.hash.equals(hash)) {
      throw badOptions(
          "The load id %s was used with other files or options; choose another --load-id, or pass"
              + " --force to give it to this load",
          entry.record.id);
    }
    return entry;
  }

  private Ledger ledger(Target target) {
    return new Ledger(cluster.connection, options.table.name, target.layout.tableId());
  }

  private void nothingToLoad(String why) {
    if (!options.mayFindNothing()) {
      throw new SaltloadException(
          SaltloadException.Kind.NOTHING_THERE,
          "%s; check the options, or pass --allow-empty (--allow-missing in a backfill) if that is"
              + " fine",
          why);
    }
    result.status = "empty";
  }

  private void alreadyLoaded(Target target, Ledger.Entry entry, WorkDir work) throws IOException {
    result.loadId = entry.record.id;
    result.show(entry);
    Optional<byte[]> gone = steps.call("verify", () -> goneKey(target, entry));
    if (gone.isPresent()) {
      throw new SaltloadException(
          SaltloadException.Kind.MISMATCH,
          "Load %s finished earlier, but its row %s is gone: the table was truncated, or rows were"
              + " deleted or have expired. Pass --force to load it again",
          entry.record.id,
          ByteText.print(gone.get()));
    }
    work.tidy(cluster.conf, entry.record.id, entry.detail().evidence);
    result.verified = true;
    result.status = "already-loaded";
  }

  /**
   * Looks up a few of the load's keys, and returns one that is gone though no correction removed
   * it.
   */
  private Optional<byte[]> goneKey(Target target, Ledger.Entry entry) throws IOException {
    List<BucketSum> buckets = entry.detail().evidence.filledBuckets();
    List<Get> gets = new ArrayList<>();
    for (int i = 0; i < buckets.size(); i += 1 + buckets.size() / PROBED_BUCKETS) {
      for (byte[] key : List.of(buckets.get(i).firstKey(), buckets.get(i).lastKey())) {
        gets.add(new Get(key).setTimeRange(entry.record.timestamp, Long.MAX_VALUE));
      }
    }
    try (Table table = cluster.connection.getTable(options.table.name)) {
      boolean[] found = table.exists(gets);
      List<byte[]> gone =
          IntStream.range(0, found.length)
              .filter(i -> !found[i])
              .mapToObj(i -> gets.get(i).getRow())
              .collect(toList());
      List<TimeWindow> replaced =
          gone.isEmpty() ? List.of() : ledger(target).replacedSince(entry.record.timestamp);
      return gone.stream()
          .filter(
              key ->
                  replaced.stream()
                      .noneMatch(window -> window.contains(KeyTime.of(key).orElseThrow())))
          .findFirst();
    }
  }

  private void dryRun(Plan plan, Target target, WorkDir work) throws IOException {
    long now = System.currentTimeMillis();
    Built built =
        work.withScratch(
            scratch -> {
              Built tried =
                  steps.call(
                      "build",
                      () ->
                          plan.build(target.descriptor, plan.regions.plan(), now, scratch, result));
              if (options.replace) {
                ScanJobs scans =
                    new ScanJobs(
                        cluster.conf,
                        cluster.connection,
                        options.table.name,
                        scratch,
                        steps.progress);
                result.removed =
                    target.exists
                        ? steps.call(
                            "replace",
                            () ->
                                scans.countRemoved(
                                    plan.rules.keys, options.rows.window, now, tried.evidence))
                        : 0L;
              }
              return tried;
            });
    result.regions = RegionRows.of(plan.regions, built.tally);
    result.cells = built.evidence.cells();
    result.sampleKeys =
        built.evidence.filledBuckets().stream()
            .map(BucketSum::firstKey)
            .sorted(Comparator.comparingLong(key -> KeyTime.of(key).orElseThrow()))
            .limit(SAMPLE_KEYS)
            .map(ByteText::print)
            .collect(toList());
    if (built.counts.loaded == 0) {
      nothingToLoad("No record lies in the window " + options.rows.window);
    }
    result.status = "dry-run";
  }

  static List<String> warningsOf(Counts counts) {
    List<String> warnings = new ArrayList<>();
    if (counts.outsideWindow > 0) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "%,d record(s) lie outside the window and were left out",
              counts.outsideWindow));
    }
    if (counts.ambiguousTimes > 0) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "%,d record(s) have a local time that daylight saving skips or repeats; each took the"
                  + " offset from before the change",
              counts.ambiguousTimes));
    }
    return warnings;
  }
}

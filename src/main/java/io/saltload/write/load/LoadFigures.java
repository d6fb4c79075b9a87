package io.saltload.write.load;

import static java.util.stream.Collectors.toList;

import io.saltload.build.HFileWriter;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyFormat;
import io.saltload.ledger.BucketSum;
import io.saltload.ledger.Counts;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Hidden;
import io.saltload.proof.Spread;
import io.saltload.proof.Verdict;
import io.saltload.write.Loss;
import io.saltload.write.WriteDriver;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadOptions;
import io.saltload.write.load.plan.LoadPlan;
import io.saltload.write.load.plan.SampledRecords;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is known of a load, however far it came. */
public final class LoadFigures {
  private static final int SAMPLE_KEYS = 5;

  public @Nullable String loadId;

  /** How many of the input's files it took, and how many there were. */
  public int files;

  int listedFiles;

  /** Those of them that turned out to hold nothing new. */
  int unchangedFiles;

  /** Why each file waits that a feed went on without, by its path. */
  public final SortedMap<String, String> filesHeld = new TreeMap<>();

  public List<String> timeFormats = List.of();
  public Counts counts = new Counts();
  public long cells;

  /** Null unless this run has built. */
  public @Nullable HFileWriter writer;

  /** The proof that ran, once one has, and whether it held. */
  public Verdict.@Nullable Method proof;

  boolean proved;
  public Hidden hidden = Hidden.NONE;

  /** Its rows that a reader sees. */
  public long visibleRows;

  public @Nullable Long removed;
  public boolean withdraws;

  /** The rows whose stored values it changed, if it has looked, and where it saved those. */
  public @Nullable Long overwritten;

  public @Nullable String saved;
  public @Nullable String rejects;
  public List<String> firstRejects = List.of();
  public List<String> sampleKeys = List.of();
  public List<SampledRecords.Shown> samples = List.of();

  /**
   * After a bulk commit: the most files that a family has in one of its regions, and on HDFS the
   * share of its bytes on their regions' hosts.
   */
  public @Nullable Integer storeFiles;

  public @Nullable Double locality;

  /** Where HFiles were left uncommitted. */
  public @Nullable String hfiles;

  List<String> laterWrites = List.of();
  Spread spread = Spread.NONE;

  void note(LoadPlan plan) {
    files = plan.delivery.taken().size();
    listedFiles = plan.delivery.listedFiles();
    timeFormats = plan.input.map(input -> input.rules.timeFormats).orElse(List.of());
  }

  /**
   * Once rows have changed the record's figures count, even if another driver built it; before
   * that, the build's.
   */
  void note(WriteDriver driver, Optional<CheckedBuild> build) {
    WriteRecord record = driver.record();
    loadId = record.id;
    build.ifPresent(this::note);
    if (build.isEmpty() || record.hasReached(WriteState.COMMITTING)) {
      counts = record.counts;
      cells = driver.staged().map(WriteDigest::cells).orElse(0L);
      rejects = record.cleaned ? null : record.rejects;
    }
    overwritten = record.savings == null ? null : Long.valueOf(record.savings.overwritten);
    saved = record.cleaned ? null : record.savedFolder().map(SourceFile::shown).orElse(null);
    noteRemoved(record);
    driver
        .verdict()
        .ifPresent(
            verdict -> {
              proof = verdict.method;
              proved = verdict.holds();
              hidden = verdict.hidden;
              spread = verdict.spread;
              visibleRows = spread.rows();
            });
  }

  void note(CheckedBuild build) {
    counts = build.built.counts;
    cells = build.built.digest.cells();
    writer = build.built.writer;
    rejects = build.rejects;
    firstRejects = build.firstRejects;
    unchangedFiles = build.changes.unchangedIn(build.built);
    spread = new Spread(List.of(), build.built.tally.timeline);
  }

  void noteDryRun(CheckedBuild build, LoadInput input, LoadOptions options, Loss loss)
      throws IOException {
    note(build);
    samples = input.firstRecords(SAMPLE_KEYS);
    KeyFormat keys = input.rules.keys.format();
    spread = Spread.of(input.regions, build.built.tally);
    WriteDigest.Cleared cleared = build.built.digest.cleared;
    withdraws = build.built.digest.withdraws();
    removed =
        options.replace
            ? Long.valueOf(loss.removed)
            : cleared != null && withdraws ? Long.valueOf(cleared.rows) : null;
    overwritten = options.safeguards.savesForUndo ? Long.valueOf(loss.overwritten) : null;
    sampleKeys =
        build.built.digest.filledBuckets().stream()
            .map(BucketSum::firstKey)
            .sorted(Comparator.comparingLong(key -> keys.timeOf(key).orElse(0)))
            .limit(SAMPLE_KEYS)
            .map(ByteText::print)
            .collect(toList());
  }

  /** Takes what a finished replace or withdrawal has removed. */
  void noteRemoved(WriteRecord record) {
    withdraws = record.withdraws;
    removed =
        (record.clears != null || withdraws) && record.state == WriteState.DONE
            ? Long.valueOf(record.removed)
            : null;
  }

  /** Keeps the way to the rejects of a batch that was refused. */
  void noteRefused(LoadFigures refused) {
    rejects = rejects != null ? rejects : refused.rejects;
    firstRejects = firstRejects.isEmpty() ? refused.firstRejects : firstRejects;
  }

  /** Counts in a load that the same command has finished before this one. */
  void include(LoadFigures earlier) {
    files += earlier.files;
    unchangedFiles += earlier.unchangedFiles;
    withdraws |= earlier.withdraws;
    filesHeld.putAll(earlier.filesHeld);
    removed =
        removed == null
            ? earlier.removed
            : Long.valueOf(removed + Objects.requireNonNullElse(earlier.removed, 0L));
    timeFormats = timeFormats.isEmpty() ? earlier.timeFormats : timeFormats;
    firstRejects = firstRejects.isEmpty() ? earlier.firstRejects : firstRejects;
    sampleKeys = sampleKeys.isEmpty() ? earlier.sampleKeys : sampleKeys;
    samples = samples.isEmpty() ? earlier.samples : samples;
    storeFiles = storeFiles != null ? storeFiles : earlier.storeFiles;
    locality = locality != null ? locality : earlier.locality;
    counts.add(earlier.counts);
    cells += earlier.cells;
    writer = writer != null ? writer : earlier.writer;
    hidden = hidden.plus(earlier.hidden);
    visibleRows += earlier.visibleRows;
    spread = earlier.spread.plus(spread);
    overwritten =
        overwritten == null
            ? earlier.overwritten
            : Long.valueOf(overwritten + Objects.requireNonNullElse(earlier.overwritten, 0L));
    proved = proof != null ? proved : earlier.proved;
    proof = proof != null ? proof : earlier.proof;
    loadId = loadId != null ? loadId : earlier.loadId;
    saved = saved != null ? saved : earlier.saved;
    rejects = rejects != null ? rejects : earlier.rejects;
  }
}

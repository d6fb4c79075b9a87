package io.saltload.write;

import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.Counts;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyFormat;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadDetail;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.BucketSum;
import io.saltload.proof.Proof;
import io.saltload.proof.Spread;
import io.saltload.proof.Verdict;
import io.saltload.retract.Loss;
import io.saltload.write.options.LoadOptions;
import io.saltload.write.plan.Reading;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known of a load, however far it came. */
public final class LoadFigures {
  private static final int SAMPLE_KEYS = 5;

  public @Nullable String loadId;
  public final Counts counts = new Counts();
  public long cells;
  public long superseded;

  /** The proof that ran, once one has. */
  public Proof.@Nullable Kind proof;

  public @Nullable Long removed;

  /** The rows whose stored values it changed, if it has looked, and where it saved those. */
  public @Nullable Long overwritten;

  public @Nullable String saved;
  public @Nullable String rejects;
  public List<String> firstRejects = List.of();
  public List<String> sampleKeys = List.of();
  Spread spread = Spread.NONE;

  /**
   * A verified record's figures count, even if another driver built it; before that, the build's.
   */
  static LoadFigures of(
      LedgerEntry entry, @Nullable CheckedBuild build, @Nullable Verdict verdict) {
    LoadRecord record = entry.record;
    boolean verified = record.hasReached(WriteState.VERIFIED);
    LoadFigures figures =
        verified ? recorded(entry) : build != null ? built(build) : new LoadFigures();
    figures.loadId = record.id;
    figures.firstRejects = build == null ? List.of() : build.firstRejects;
    figures.overwritten = record.savings == null ? null : Long.valueOf(record.savings.overwritten);
    figures.saved =
        record.cleaned ? null : record.savedFolder().map(SourceFile::shown).orElse(null);
    if (verdict != null) {
      figures.proof = verdict.proof;
      figures.superseded = verdict.findings.superseded;
      figures.spread = verdict.spread();
    }
    return figures;
  }

  private static LoadFigures recorded(LedgerEntry entry) {
    LoadFigures figures = new LoadFigures();
    LoadDetail detail = entry.detail();
    figures.proof = entry.record.proof;
    figures.counts.add(entry.record.counts);
    figures.cells = detail.digest.cells();
    figures.superseded = entry.record.superseded;
    figures.rejects = entry.record.cleaned ? null : entry.record.rejects;
    figures.spread = detail.spread;
    figures.settle(entry.record);
    return figures;
  }

  private static LoadFigures built(CheckedBuild build) {
    LoadFigures figures = new LoadFigures();
    figures.counts.add(build.built.counts);
    figures.cells = build.built.digest.cells();
    figures.rejects = build.rejects;
    figures.firstRejects = build.firstRejects;
    figures.spread = new Spread(List.of(), build.built.tally.timeline);
    return figures;
  }

  static LoadFigures ofDryRun(CheckedBuild build, Reading reading, LoadOptions options, Loss loss) {
    LoadFigures figures = built(build);
    KeyFormat keys = reading.rules.keys.format();
    figures.spread = Spread.of(reading.regions, build.built.tally);
    figures.removed = options.replace ? Long.valueOf(loss.removed) : null;
    figures.overwritten = options.safeguards.savesForUndo ? Long.valueOf(loss.overwritten) : null;
    figures.sampleKeys =
        build.built.digest.filledBuckets().stream()
            .map(BucketSum::firstKey)
            .sorted(Comparator.comparingLong(key -> keys.timeOf(key).orElseThrow()))
            .limit(SAMPLE_KEYS)
            .map(ByteText::print)
            .collect(toList());
    return figures;
  }

  /** Takes what a finished correction has removed. */
  void settle(LoadRecord record) {
    removed =
        record.removes != null && record.state == WriteState.DONE
            ? Long.valueOf(record.removed)
            : null;
  }

  /** Counts in a load that the same command has finished before this one. */
  void include(LoadFigures earlier) {
    counts.add(earlier.counts);
    cells += earlier.cells;
    superseded += earlier.superseded;
    spread = earlier.spread.plus(spread);
    overwritten =
        overwritten == null
            ? earlier.overwritten
            : Long.valueOf(overwritten + Objects.requireNonNullElse(earlier.overwritten, 0L));
    loadId = loadId != null ? loadId : earlier.loadId;
    proof = proof != null ? proof : earlier.proof;
    saved = saved != null ? saved : earlier.saved;
    rejects = rejects != null ? rejects : earlier.rejects;
  }
}

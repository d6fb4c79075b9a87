package io.saltload.load;

import static java.util.stream.Collectors.toList;

import io.saltload.build.BucketSum;
import io.saltload.build.Counts;
import io.saltload.build.Evidence;
import io.saltload.build.Spread;
import io.saltload.key.ByteText;
import io.saltload.key.KeyTime;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadDetail;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.table.Regions;
import io.saltload.verify.Verdict;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of a load, however far it came. Immutable. */
public final class LoadFigures {
  static final LoadFigures NONE = new LoadFigures(null, null, null, Spread.NONE, null);
  private static final int SAMPLE_KEYS = 5;

  public final @Nullable String loadId;
  public final Counts counts;
  public final long cells;
  public final long superseded;
  public final @Nullable Long removed;
  public final @Nullable String rejects;
  public final List<String> firstRejects;
  public final List<String> sampleKeys;
  final Spread spread;

  /**
   * A verified record's figures count, even if another driver built it; before that, the build's.
   */
  private LoadFigures(
      @Nullable LedgerEntry entry,
      @Nullable CheckedBuild build,
      @Nullable Verdict verdict,
      Spread tried,
      @Nullable Long wouldRemove) {
    loadId = entry == null ? null : entry.record.id;
    firstRejects = build == null ? List.of() : build.firstRejects;
    sampleKeys = entry == null && build != null ? sampleKeys(build.built.evidence) : List.of();
    if (entry != null && entry.record.hasReached(WriteState.VERIFIED)) {
      LoadRecord record = entry.record;
      LoadDetail detail = entry.detail();
      counts = record.counts;
      cells = detail.evidence.cells();
      superseded = verdict == null ? record.superseded : verdict.findings.superseded;
      removed =
          record.replaces != null && record.state == WriteState.DONE
              ? Long.valueOf(record.removed)
              : null;
      rejects = record.rejects;
      spread = verdict == null ? detail.spread : verdict.spread();
    } else {
      counts = build == null ? new Counts() : build.built.counts;
      cells = build == null ? 0 : build.built.evidence.cells();
      superseded = verdict == null ? 0 : verdict.findings.superseded;
      removed = wouldRemove;
      rejects = build == null ? null : build.rejects;
      spread = verdict == null ? tried : verdict.spread();
    }
  }

  private LoadFigures(LoadFigures whole, @Nullable Long removed, Spread spread) {
    loadId = whole.loadId;
    counts = whole.counts;
    cells = whole.cells;
    superseded = whole.superseded;
    this.removed = removed;
    rejects = whole.rejects;
    firstRejects = whole.firstRejects;
    sampleKeys = whole.sampleKeys;
    this.spread = spread;
  }

  static LoadFigures of(
      LedgerEntry entry, @Nullable CheckedBuild build, @Nullable Verdict verdict) {
    return new LoadFigures(
        entry,
        build,
        verdict,
        build == null ? Spread.NONE : new Spread(List.of(), build.built.tally.timeline),
        null);
  }

  static LoadFigures ofDryRun(CheckedBuild build, Regions regions, @Nullable Long wouldRemove) {
    return new LoadFigures(null, build, null, Spread.of(regions, build.built.tally), wouldRemove);
  }

  /** Returns these figures with what a finished correction has removed. */
  LoadFigures settledAs(LoadRecord done) {
    return new LoadFigures(this, done.replaces == null ? null : Long.valueOf(done.removed), spread);
  }

  LoadFigures withoutSpread() {
    return new LoadFigures(this, removed, Spread.NONE);
  }

  private static List<String> sampleKeys(Evidence evidence) {
    return evidence.filledBuckets().stream()
        .map(BucketSum::firstKey)
        .sorted(Comparator.comparingLong(key -> KeyTime.of(key).orElseThrow()))
        .limit(SAMPLE_KEYS)
        .map(ByteText::print)
        .collect(toList());
  }
}

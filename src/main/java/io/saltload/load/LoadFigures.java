package io.saltload.load;

import static java.util.stream.Collectors.toList;

import io.saltload.key.ByteText;
import io.saltload.key.KeyFormat;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadDetail;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.load.plan.Reading;
import io.saltload.mapping.Counts;
import io.saltload.proof.BucketSum;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Proof;
import io.saltload.proof.Spread;
import io.saltload.proof.Verdict;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of a load, however far it came. Immutable. */
public final class LoadFigures {
  static final LoadFigures NONE = new LoadFigures(null, null, null, Spread.NONE, null, List.of());
  private static final int SAMPLE_KEYS = 5;

  public final @Nullable String loadId;
  public final Counts counts;
  public final long cells;
  public final long superseded;

  /** The proof that ran, once one has. */
  public final Proof.@Nullable Kind proof;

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
      @Nullable Long wouldRemove,
      List<String> sampleKeys) {
    loadId = entry == null ? null : entry.record.id;
    firstRejects = build == null ? List.of() : build.firstRejects;
    this.sampleKeys = sampleKeys;
    if (entry != null && entry.record.hasReached(WriteState.VERIFIED)) {
      LoadRecord record = entry.record;
      LoadDetail detail = entry.detail();
      proof = verdict == null ? record.proof : verdict.proof;
      counts = record.counts;
      cells = detail.digest.cells();
      superseded = verdict == null ? record.superseded : verdict.findings.superseded;
      removed =
          record.replaces != null && record.state == WriteState.DONE
              ? Long.valueOf(record.removed)
              : null;
      rejects = record.rejects;
      spread = verdict == null ? detail.spread : verdict.spread();
    } else {
      counts = build == null ? new Counts() : build.built.counts;
      cells = build == null ? 0 : build.built.digest.cells();
      superseded = verdict == null ? 0 : verdict.findings.superseded;
      proof = verdict == null ? null : verdict.proof;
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
    proof = whole.proof;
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
        null,
        List.of());
  }

  static LoadFigures ofDryRun(CheckedBuild build, Reading reading, @Nullable Long wouldRemove) {
    return new LoadFigures(
        null,
        build,
        null,
        Spread.of(reading.regions, build.built.tally),
        wouldRemove,
        sampleKeys(reading.rules.keys.format(), build.built.digest));
  }

  /** Returns these figures with what a finished correction has removed. */
  LoadFigures settledAs(LoadRecord done) {
    return new LoadFigures(this, done.replaces == null ? null : Long.valueOf(done.removed), spread);
  }

  LoadFigures withoutSpread() {
    return new LoadFigures(this, removed, Spread.NONE);
  }

  private static List<String> sampleKeys(KeyFormat keys, LoadDigest digest) {
    return digest.filledBuckets().stream()
        .map(BucketSum::firstKey)
        .sorted(Comparator.comparingLong(key -> keys.timeOf(key).orElseThrow()))
        .limit(SAMPLE_KEYS)
        .map(ByteText::print)
        .collect(toList());
  }
}

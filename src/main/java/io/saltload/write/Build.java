package io.saltload.write;

import io.saltload.build.BuildResult;
import io.saltload.build.rows.Counts;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadDetail;
import io.saltload.ledger.LoadRecord;
import io.saltload.proof.Spread;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** HFiles that are ready to commit, with what the ledger is to say of them. */
final class Build {
  final LoadDetail detail;
  final Counts counts;

  /** Present if this run made it. */
  final Optional<BuildResult> fresh;

  private final @Nullable String rejects;
  private final @Nullable TimeWindow span;
  private final String types;

  Build(CheckedBuild own, ColumnTypes types) {
    this.types = types.toString();
    detail = new LoadDetail(own.built.digest, new Spread(List.of(), own.built.tally.timeline));
    counts = own.built.counts;
    fresh = Optional.of(own.built);
    rejects = own.rejects;
    span = own.built.tally.span();
  }

  Build(LedgerEntry offered) {
    detail = offered.detail();
    counts = offered.record.counts;
    fresh = Optional.empty();
    rejects = offered.record.rejects;
    span = offered.record.span;
    types = offered.record.types;
  }

  void describeIn(LoadRecord.Builder record) {
    record.counts = counts;
    record.rejects = rejects;
    record.span = span;
    record.types = types;
  }
}

package io.saltload.proof;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.SplitPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the tasks of a proof or a count need to know. */
final class ScanSpec {
  final KeyFormat format;
  final SplitPlan regions;

  /** For a proof: the load's timestamp, and the scopes in which later writes deleted. */
  final long timestamp;

  final List<RowScope> replaced;

  /** For a count: the layout that salts are checked against. */
  final @Nullable KeyLayout keys;

  /** For a comparison: where the receipts are. */
  final @Nullable LoadDigest digest;

  ScanSpec(
      KeyFormat format,
      SplitPlan regions,
      long timestamp,
      List<RowScope> replaced,
      @Nullable KeyLayout keys,
      @Nullable LoadDigest digest) {
    this.digest = digest;
    this.format = format;
    this.regions = regions;
    this.timestamp = timestamp;
    this.replaced = replaced;
    this.keys = keys;
  }

  boolean isWithdrawn(byte[] key) {
    return !replaced.isEmpty() && replaced.stream().anyMatch(scope -> scope.contains(format, key));
  }
}

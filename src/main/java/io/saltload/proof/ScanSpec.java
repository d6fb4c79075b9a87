package io.saltload.proof;

import io.saltload.key.KeyFormat;
import io.saltload.key.KeyLayout;
import io.saltload.key.TimeWindow;
import io.saltload.table.SplitPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the tasks of a proof or a count need to know. */
final class ScanSpec {
  final KeyFormat format;
  final SplitPlan regions;

  /** For a proof: the load's timestamp, and the windows that later loads replaced. */
  final long timestamp;

  final List<TimeWindow> replaced;

  /** For a count: the layout that salts are checked against. */
  final @Nullable KeyLayout keys;

  ScanSpec(
      KeyFormat format,
      SplitPlan regions,
      long timestamp,
      List<TimeWindow> replaced,
      @Nullable KeyLayout keys) {
    this.format = format;
    this.regions = regions;
    this.timestamp = timestamp;
    this.replaced = replaced;
    this.keys = keys;
  }

  boolean isWithdrawn(byte[] key) {
    if (replaced.isEmpty()) {
      return false;
    }
    long millis = format.timeOf(key).orElse(Long.MIN_VALUE);
    return replaced.stream().anyMatch(window -> window.contains(millis));
  }
}

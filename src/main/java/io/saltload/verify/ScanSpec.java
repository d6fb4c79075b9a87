package io.saltload.verify;

import io.saltload.key.KeyLayout;
import io.saltload.key.KeyTime;
import io.saltload.key.TimeWindow;
import io.saltload.table.SplitPlan;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** All that a scanning job's tasks need to know. */
final class ScanSpec {
  final String table;
  final SplitPlan regions;

  /** The load's timestamp; unused when a whole table is counted. */
  long timestamp;

  /** For a count: the layout that salts are checked against. */
  @Nullable KeyLayout keys;

  /** For a proof: the windows that later loads replaced. */
  List<TimeWindow> replaced = List.of();

  /** For a sweep: what to do with the cells from {@code oldest} to before the timestamp. */
  SweepMapper.Action sweep = SweepMapper.Action.COUNT_REMOVED;

  long oldest;

  ScanSpec(TableName table, SplitPlan regions) {
    this.table = table.getNameAsString();
    this.regions = regions;
  }

  boolean isWithdrawn(byte[] key) {
    if (replaced.isEmpty()) {
      return false;
    }
    long millis = KeyTime.of(key).orElse(Long.MIN_VALUE);
    return replaced.stream().anyMatch(window -> window.contains(millis));
  }
}

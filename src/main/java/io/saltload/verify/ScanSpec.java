package io.saltload.verify;

import io.saltload.key.KeyLayout;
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

  /** For a comparison: the windows that later loads replaced. */
  List<TimeWindow> replaced = List.of();

  /** For a sweep: whether to delete, or only to count. */
  boolean delete;

  ScanSpec(TableName table, SplitPlan regions) {
    this.table = table.getNameAsString();
    this.regions = regions;
  }
}

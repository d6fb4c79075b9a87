package io.saltload.build;

import io.saltload.input.Dialect;
import io.saltload.table.SplitPlan;
import java.util.List;

/** All that a build's tasks need to know. */
final class BuildSpec {
  final RowRules rules;
  final List<Dialect> dialects;
  final long timestamp;
  final SplitPlan regions;

  /** The reducers' key ranges. */
  final SplitPlan partitions;

  final Budget budget;

  BuildSpec(
      RowRules rules,
      List<Dialect> dialects,
      long timestamp,
      SplitPlan regions,
      SplitPlan partitions,
      Budget budget) {
    this.rules = rules;
    this.dialects = dialects;
    this.timestamp = timestamp;
    this.regions = regions;
    this.partitions = partitions;
    this.budget = budget;
  }
}

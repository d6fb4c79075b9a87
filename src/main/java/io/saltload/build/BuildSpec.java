package io.saltload.build;

import io.saltload.table.SplitPlan;

/** What a build's tasks need to know, beside how to read. */
final class BuildSpec {
  final long timestamp;
  final SplitPlan regions;

  /** The reducers' key ranges. */
  final SplitPlan partitions;

  final Budget budget;

  BuildSpec(long timestamp, SplitPlan regions, SplitPlan partitions, Budget budget) {
    this.timestamp = timestamp;
    this.regions = regions;
    this.partitions = partitions;
    this.budget = budget;
  }
}

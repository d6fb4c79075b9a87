package io.saltload.hfile;

import io.saltload.hfile.shuffle.ShuffleMemory;
import io.saltload.table.SplitPlan;

/** What a build's tasks need to know, beside how to read. */
final class BuildSpec {
  final long timestamp;
  final SplitPlan regions;

  /** The reducers' key ranges. */
  final SplitPlan partitions;

  final ShuffleMemory memory;

  BuildSpec(long timestamp, SplitPlan regions, SplitPlan partitions, ShuffleMemory memory) {
    this.timestamp = timestamp;
    this.regions = regions;
    this.partitions = partitions;
    this.memory = memory;
  }
}

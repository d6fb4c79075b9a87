package io.saltload.build;

import io.saltload.build.shuffle.ShuffleMemory;
import io.saltload.internal.layout.SplitPlan;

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

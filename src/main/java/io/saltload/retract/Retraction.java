package io.saltload.retract;

import io.saltload.key.KeyLayout;
import io.saltload.key.TimeWindow;
import io.saltload.platform.TaskSplit;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.ScanJobs;
import io.saltload.table.KeyRange;
import io.saltload.table.Regions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts and deletes what a correction displaces. Every deletion is safe to repeat. */
public final class Retraction {
  private final ScanJobs scans;
  private final KeyLayout keys;

  public Retraction(ScanJobs scans, KeyLayout keys) {
    this.scans = scans;
    this.keys = keys;
  }

  /**
   * Counts the window's rows that hold nothing as new as the load, and are not in an uncommitted
   * build.
   */
  public long countRemoved(TimeWindow window, long timestamp, @Nullable LoadDigest uncommitted)
      throws IOException {
    Sweep sweep = new Sweep(Sweep.Action.COUNT_REMOVED, 0, timestamp);
    return uncommitted == null
        ? run(sweep, List.of(window))
        : sum(sweep, ScanJobs.byReceipts(uncommitted, KeyRange.of(keys, window)));
  }

  /** Counts the window's rows that hold any cell older than the load. */
  public long countOlder(TimeWindow window, long timestamp) throws IOException {
    return run(new Sweep(Sweep.Action.COUNT_OLDER, 0, timestamp), List.of(window));
  }

  /** Deletes the window's cells that are older than the load. */
  public void remove(TimeWindow window, long timestamp) throws IOException {
    run(new Sweep(Sweep.Action.DELETE, 0, timestamp), List.of(window));
  }

  /** Deletes the load's own cells in windows that later corrections replaced. */
  public void withdraw(List<TimeWindow> replaced, long timestamp) throws IOException {
    run(new Sweep(Sweep.Action.DELETE, timestamp, timestamp + 1), replaced);
  }

  private long run(Sweep sweep, List<TimeWindow> windows) throws IOException {
    List<KeyRange> ranges =
        windows.stream()
            .flatMap(window -> KeyRange.of(keys, window).stream())
            .collect(Collectors.toList());
    Regions regions = scans.regions();
    return sum(sweep, scans.byRegion(regions, ranges, regions.plan().regions()));
  }

  private long sum(Sweep sweep, List<TaskSplit> splits) throws IOException {
    LongAdder rows = new LongAdder();
    scans.run("replace", SweepMapper.class, sweep, splits, Long.class, rows::add);
    return rows.sum();
  }
}

package io.saltload.retract;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.RowScope;
import io.saltload.proof.ScanJobs;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts and deletes the rows in a scope, by the age of their cells. Every deletion is safe to
 * repeat.
 */
public final class Retraction {
  private final ScanJobs scans;
  private final KeyLayout keys;

  public Retraction(ScanJobs scans, KeyLayout keys) {
    this.scans = scans;
    this.keys = keys;
  }

  /** Counts the rows that hold nothing as new as the write. */
  public long countRemoved(RowScope scope, long timestamp) throws IOException {
    return run(Sweep.Action.COUNT_REMOVED, scope, 0, timestamp);
  }

  /** Counts the rows that hold any cell older than the write. */
  public long countOlder(RowScope scope, long timestamp) throws IOException {
    return run(Sweep.Action.COUNT_OLDER, scope, 0, timestamp);
  }

  /** Deletes the cells that are older than the write. */
  public void remove(RowScope scope, long timestamp) throws IOException {
    run(Sweep.Action.DELETE, scope, 0, timestamp);
  }

  /** Deletes the write's own cells where later ones have deleted. */
  public void withdraw(List<RowScope> scopes, long timestamp) throws IOException {
    for (RowScope scope : scopes) {
      run(Sweep.Action.DELETE, scope, timestamp, timestamp + 1);
    }
  }

  private long run(Sweep.Action action, RowScope scope, long oldest, long before)
      throws IOException {
    Regions regions = scans.regions();
    LongAdder rows = new LongAdder();
    scans.run(
        "sweep",
        SweepMapper.class,
        new Sweep(action, keys.format(), scope, oldest, before),
        scans.byRegion(regions, scope.ranges(keys), regions.plan().regions()),
        Long.class,
        rows::add,
        null);
    return rows.sum();
  }
}

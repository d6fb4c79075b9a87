package io.saltload.proof;

import org.jspecify.annotations.Nullable;

/** What a scanning job, or one of its tasks, found. */
public final class Findings {
  public final Tally tally = new Tally();

  /** Rows whose salt is not their key's. */
  public long misplaced;

  /** Cells of the load that a later write replaced. */
  public long superseded;

  /** Rows of the load that still stand in a window where a later correction has withdrawn them. */
  public long withdrawn;

  long newerCells;
  long faultyRows;
  @Nullable String firstFault;

  void add(Findings other) {
    tally.add(other.tally);
    misplaced += other.misplaced;
    superseded += other.superseded;
    withdrawn += other.withdrawn;

    newerCells += other.newerCells;
    faultyRows += other.faultyRows;
    firstFault = firstFault != null ? firstFault : other.firstFault;
  }
}

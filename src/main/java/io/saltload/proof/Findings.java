package io.saltload.proof;

import io.saltload.proof.scan.TableJob;
import org.jspecify.annotations.Nullable;

/** What a job that reads a write back has found. */
final class Findings extends TableJob.Report<Findings> {
  /** The write's rows that a reader sees, and the sums of its cells in them. */
  final Tally tally = new Tally();

  /** Its cells that later writes have overwritten or cleared. */
  long superseded;

  /** Its rows that later writes have cleared. */
  long hiddenRows;

  /**
   * Its cells that are gone, and that their TTL may account for; and when the last of those
   * expires.
   */
  long expired;

  long lastExpiry;
  @Nullable String lastToExpire;

  /**
   * The cells among its keys that are newer than it, and those that have its timestamp but are not
   * its own.
   */
  long newerCells;

  long strangers;
  long cellsShown;
  long cellsInReceipts;
  long faultyRows;
  @Nullable String firstFault;

  @Override
  protected void add(Findings other) {
    tally.add(other.tally);
    superseded += other.superseded;
    hiddenRows += other.hiddenRows;
    expired += other.expired;
    lastToExpire = other.lastExpiry > lastExpiry ? other.lastToExpire : lastToExpire;
    lastExpiry = Math.max(lastExpiry, other.lastExpiry);
    newerCells += other.newerCells;
    strangers += other.strangers;
    cellsShown += other.cellsShown;
    cellsInReceipts += other.cellsInReceipts;
    faultyRows += other.faultyRows;
    firstFault = firstFault != null ? firstFault : other.firstFault;
  }
}

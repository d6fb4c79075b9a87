package io.saltload.write;

import io.saltload.internal.layout.SplitPlan;
import io.saltload.ledger.Savings;
import io.saltload.proof.scan.TableJob;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a write will cost the table. */
public final class Loss extends TableJob.Report<Loss> {
  /** The rows that stay, with a stored value changed or gone. */
  public long overwritten;

  public long removed;

  /** The stored rows that gain a column. */
  long widened;

  /** The rows that the write meets. */
  long met;

  /** The cells that were saved, and the parts that they lie in. */
  long savedCells;

  final Set<Integer> filled = new TreeSet<>();

  transient @Nullable SplitPlan parts;

  /** What the write's record is to say of those, if it saves for an undo. */
  transient @Nullable Savings savings;

  @Override
  protected void add(Loss other) {
    overwritten += other.overwritten;
    removed += other.removed;
    widened += other.widened;
    met += other.met;
    savedCells += other.savedCells;
    filled.addAll(other.filled);
  }
}

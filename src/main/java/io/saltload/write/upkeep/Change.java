package io.saltload.write.upkeep;

import io.saltload.ledger.WriteKind;
import io.saltload.proof.Spread;
import io.saltload.write.Ending;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What a delete or an undo did, or would do. */
public final class Change extends Outcome {
  public final WriteKind kind;

  /** The delete's own id, or that of the write that was undone. */
  public final @Nullable String loadId;

  public final long removed;
  public final long restored;

  /** The folder of the cells that a delete has saved. */
  public final @Nullable String saved;

  /** The figures while they are gathered. */
  static final class Figures {
    @Nullable String loadId;
    long removed;
    long restored;
    @Nullable String saved;
  }

  private Change(TableName table, WriteKind kind, Ending ending, Steps steps, Figures figures) {
    super(table, ending, steps, Spread.NONE);
    this.kind = kind;
    loadId = figures.loadId;
    removed = figures.removed;
    restored = figures.restored;
    saved = figures.saved;
  }

  /** Runs the work. A failure is in the result, beside the figures so far. */
  static Change of(
      TableName table, WriteKind kind, Steps steps, Figures figures, Steps.Step<Status> work) {
    return new Change(table, kind, Ending.of(work), steps, figures);
  }

  /** Returns whether the table has been read back and found right. */
  public boolean isVerified() {
    return failure == null && status != Status.DRY_RUN;
  }
}

package io.saltload.write;

import io.saltload.ledger.WriteKind;
import io.saltload.proof.Spread;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** What a delete or an undo did, or would do. */
public final class Change extends Outcome {
  public final WriteKind kind;
  public final Figures figures;

  /** What is known of it, however far it came. */
  public static final class Figures {
    /** The delete's own id, or that of the write that was undone. */
    public @Nullable String loadId;

    public long removed;
    public long restored;

    /** The folder of the cells that a delete has saved. */
    public @Nullable String saved;

    /** For a delete that is to leave no copy: where the rows may still be found. */
    public List<String> unreached = List.of();

    /** Whether the table has been read back and found right. */
    public boolean verified;
  }

  public Change(TableName table, WriteKind kind, Status status, Steps steps, Figures figures) {
    super(table, status, steps, Spread.NONE);
    this.kind = kind;
    this.figures = figures;
  }
}

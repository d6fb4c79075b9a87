package io.saltload.write;

import org.jspecify.annotations.Nullable;

/** What the user said about the rows that a write overwrites or deletes. */
public final class Safeguards {
  /** For an undo, which is never undone itself. */
  public static final Safeguards NONE = new Safeguards(false, null);

  public final boolean savesForUndo;
  public final @Nullable Allowance mostRemoved;

  public Safeguards(boolean savesForUndo, @Nullable Allowance mostRemoved) {
    this.savesForUndo = savesForUndo;
    this.mostRemoved = mostRemoved;
  }
}

package io.saltload.write.options;

import org.jspecify.annotations.Nullable;

/** What the user said about the rows that a write overwrites or deletes. */
public final class Safeguards {
  public final boolean savesForUndo;
  public final @Nullable Allowance mostRemoved;

  public Safeguards(boolean savesForUndo, @Nullable Allowance mostRemoved) {
    this.savesForUndo = savesForUndo;
    this.mostRemoved = mostRemoved;
  }
}

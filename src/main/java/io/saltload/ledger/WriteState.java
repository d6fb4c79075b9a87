package io.saltload.ledger;

import java.util.Locale;

/** How far a write has come. It only advances, or fails before it has changed a row. */
public enum WriteState {
  /** It has changed no row, and holds no place in the order. So it has reached no other state. */
  FAILED,
  PLANNED,
  /** Its cells are staged, and no driver has begun to put them. */
  BUILT,
  /** Some rows may have changed. */
  COMMITTING,
  /** The table has been seen to hold its cells. */
  VERIFIED,
  /** It may have cleared some of its scope. */
  REPLACING,
  DONE;

  /** Returns the name that results give it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}

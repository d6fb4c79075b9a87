package io.saltload.ledger;

import java.util.Locale;

/** What a write does. */
public enum WriteKind {
  LOAD,
  REPLACE,
  DELETE,
  UNDO;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}

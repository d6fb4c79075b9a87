package io.saltload.retract;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.RowScope;

/** What one sweeping job does with the cells from {@code oldest} to before {@code before}. */
final class Sweep {
  enum Action {
    /** Counts the rows that hold nothing newer. */
    COUNT_REMOVED,
    /** Counts the rows that hold any such cell. */
    COUNT_OLDER,
    DELETE
  }

  final Action action;
  final KeyFormat format;
  final RowScope scope;
  final long oldest;
  final long before;

  Sweep(Action action, KeyFormat format, RowScope scope, long oldest, long before) {
    this.format = format;
    this.scope = scope;
    this.action = action;
    this.oldest = oldest;
    this.before = before;
  }
}

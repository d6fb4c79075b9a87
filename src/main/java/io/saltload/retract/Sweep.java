package io.saltload.retract;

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
  final long oldest;
  final long before;

  Sweep(Action action, long oldest, long before) {
    this.action = action;
    this.oldest = oldest;
    this.before = before;
  }
}

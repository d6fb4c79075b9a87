package io.saltload.key;

import java.time.Instant;

/** A span of epoch milliseconds: {@code from} inclusive, {@code to} exclusive. Immutable. */
public final class TimeWindow {
  /** Every time that a key can hold. */
  public static final TimeWindow ALL = new TimeWindow(KeyTime.MIN_MILLIS, KeyTime.MAX_MILLIS + 1);

  private final long from;
  private final long to;

  /** Creates a window, which is empty unless {@code from} is before {@code to}. */
  public TimeWindow(long from, long to) {
    this.from = from;
    this.to = to;
  }

  /** Returns the first millisecond. */
  public long from() {
    return from;
  }

  /** Returns the millisecond after the last. */
  public long to() {
    return to;
  }

  /** Returns whether the time lies in this window. */
  public boolean contains(long millis) {
    return millis >= from && millis < to;
  }

  @Override
  public String toString() {
    return (from == ALL.from ? "any time" : Instant.ofEpochMilli(from))
        + " to "
        + (to == ALL.to ? "any time" : Instant.ofEpochMilli(to));
  }
}

package io.saltload.internal.key;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A span of epoch milliseconds: {@code from} inclusive, {@code to} exclusive. Immutable. */
public final class TimeWindow {
  /** Every time that a key can hold. */
  public static final TimeWindow ALL = new TimeWindow(KeyTime.MIN_MILLIS, KeyTime.MAX_MILLIS + 1);

  /** No time at all. */
  public static final TimeWindow NONE = new TimeWindow(0, 0);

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

  /**
   * Returns whether a row may be of these times. One whose key shows no time is of all times
   * together.
   */
  public boolean mayHold(KeyFormat format, byte[] key) {
    return covers(ALL) || contains(format.timeOf(key).orElse(Long.MIN_VALUE));
  }

  /** Returns whether some time lies in both windows. */
  public boolean overlaps(TimeWindow other) {
    return Math.max(from, other.from) < Math.min(to, other.to);
  }

  /** Returns whether it holds no time. */
  public boolean isEmpty() {
    return from >= to;
  }

  /** Returns the times that lie in both windows. */
  public TimeWindow intersect(TimeWindow other) {
    return new TimeWindow(Math.max(from, other.from), Math.min(to, other.to));
  }

  /** Returns the shortest window that holds both. */
  public TimeWindow hull(TimeWindow other) {
    return isEmpty()
        ? other
        : other.isEmpty()
            ? this
            : new TimeWindow(Math.min(from, other.from), Math.max(to, other.to));
  }

  /** Returns whether all of the other window lies in this one. */
  public boolean covers(TimeWindow other) {
    return from <= other.from && other.to <= to;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeWindow
        && from == ((TimeWindow) other).from
        && to == ((TimeWindow) other).to;
  }

  @Override
  public int hashCode() {
    return Objects.hash(from, to);
  }

  @Override
  public String toString() {
    return (from == ALL.from ? "any time" : Instant.ofEpochMilli(from))
        + " to "
        + (to == ALL.to ? "any time" : Instant.ofEpochMilli(to));
  }
}

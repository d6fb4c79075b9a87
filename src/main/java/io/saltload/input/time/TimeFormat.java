package io.saltload.input.time;

/** One way of writing a time. */
interface TimeFormat {
  /** What {@link #read} returns for text that is not in this format. */
  long UNREADABLE = Long.MIN_VALUE;

  /** Returns the epoch milliseconds of stripped text, floored. */
  long read(String text, LocalClock clock);
}

package io.saltload.job;

/** Hears how a long operation is going. */
public interface Progress {
  Progress SILENT = new Progress() {};

  default void started(String step) {}

  /** Reports the current step's share that is done, from 0 to 1. */
  default void advanced(double fraction) {}

  default void finished(String step) {}

  /** Returns what hears of one of several loads that run side by side. */
  default Progress ofWindow() {
    return SILENT;
  }

  default void note(String message) {}

  default void warn(String message) {}

  /** Clears whatever is on show, before the result is printed. */
  default void close() {}
}

package io.saltload.job;

import java.io.IOException;

/**
 * Thrown by a task that no second attempt can help. The runner stops the whole job at once, and
 * throws one with the same reason in the driver.
 */
public final class StopJobException extends IOException {
  private static final long serialVersionUID = 1;

  /** A number whose meaning is the job's own. */
  public final int reason;

  public StopJobException(int reason) {
    super("A task stopped its job");
    this.reason = reason;
  }
}

package io.saltload.write;

import io.saltload.SaltloadException;
import io.saltload.job.Failures;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A status, and the failure behind it if there was one. */
public final class Ending {
  final Status status;
  final @Nullable SaltloadException failure;

  private Ending(Status status, @Nullable SaltloadException failure) {
    this.status = status;
    this.failure = failure;
  }

  public static Ending as(Status status) {
    return new Ending(status, null);
  }

  public static Ending by(Throwable cause) {
    SaltloadException failure = Failures.explain(cause);
    return new Ending(
        failure.kind() == SaltloadException.Kind.MISMATCH ? Status.MISMATCH : Status.FAILED,
        failure);
  }

  /** Runs work to its status, or to its failure. */
  public static Ending of(Steps.Step<Status> work) {
    try {
      return as(work.run());
    } catch (IOException | RuntimeException e) {
      return by(e);
    }
  }
}

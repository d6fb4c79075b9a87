package io.saltload.spark;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import io.saltload.job.Progress;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;

/** Waits for Spark's jobs, and says why they failed. */
final class SparkJobs {
  private static final long POLL_MILLIS = 500;
  private static final int LONGEST_REASON = 2000;

  private SparkJobs() {}

  /** Runs a job to its end, or cancels it if this thread is interrupted. */
  static <T> List<T> collect(String name, JavaRDD<T> results, Progress progress)
      throws IOException {
    results.context().setJobDescription("saltload " + name);
    JavaFutureAction<List<T>> running = results.collectAsync();
    try {
      while (true) {
        try {
          return running.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillRunning) {
          progress.advanced(0);
        }
      }
    } catch (ExecutionException e) {
      throw failure(name, e);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    } finally {
      running.cancel(true);
    }
  }

  /** The fault may well be in the DataFrame's own code, so it is never taken for Saltload's. */
  static SaltloadException failure(String name, Exception cause) {
    SaltloadException failure =
        new SaltloadException(
            SaltloadException.Kind.CLUSTER,
            "Spark's job to %s failed: %s. The same write with the same --load-id resumes",
            name,
            org.apache.commons.lang3.StringUtils.abbreviate(
                ExceptionUtils.getRootCauseMessage(cause).strip(), LONGEST_REASON));
    failure.initCause(cause);
    return failure;
  }
}

package io.saltload.job;

import java.io.IOException;

/**
 * Work in tasks. A job is plain data that travels to its tasks as JSON, and so are its specs and
 * reports.
 *
 * @param <S> what one task is to do
 * @param <R> what it found
 */
public interface Job<S, R> extends JobNeeds {
  Class<S> specType();

  Class<R> reportType();

  /**
   * Does one task's work. It may run more than once, and only one attempt's report and files count.
   */
  R run(S spec, Task task) throws IOException;
}

package io.saltload.spark;

import io.saltload.internal.Printable;
import io.saltload.job.Progress;
import org.slf4j.LoggerFactory;

/**
 * Puts a write's notes and warnings in the driver's log. Spark's own pages show how far each job
 * is.
 */
final class LoggedProgress implements Progress {
  private static final org.slf4j.Logger LOG = LoggerFactory.getLogger(SaltloadSource.class);

  @Override
  public void note(String message) {
    LOG.info("{}", Printable.tame(message));
  }

  @Override
  public void warn(String message) {
    LOG.warn("{}", Printable.tame(message));
  }
}

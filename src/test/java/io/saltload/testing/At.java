package io.saltload.testing;

import io.saltload.job.Progress;

/**
 * Acts once, when a load's step starts or finishes: {@code "before commit"}, {@code "after build"}.
 */
public final class At implements Progress {
  /** Passes through every catch in the driver, as its death would. */
  public static final class Death extends Error {
    private static final long serialVersionUID = 1;
  }

  public interface Action {
    void run() throws Exception;
  }

  private final String moment;
  private final Action action;
  private boolean done;

  public At(String moment, Action action) {
    this.moment = moment;
    this.action = action;
  }

  public static At dies(String moment) {
    return new At(
        moment,
        () -> {
          throw new Death();
        });
  }

  public boolean wasReached() {
    return done;
  }

  @Override
  public void started(String step) {
    reach("before " + step);
  }

  @Override
  public void finished(String step) {
    reach("after " + step);
  }

  private void reach(String now) {
    if (!done && now.equals(moment)) {
      done = true;
      try {
        action.run();
      } catch (Exception e) {
        throw new AssertionError("The action " + moment + " failed", e);
      }
    }
  }
}

package io.saltload.testing;

import io.saltload.job.Progress;
import org.jspecify.annotations.Nullable;

/**
 * Acts once, when a load's step starts or finishes: {@code "before commit"}, {@code "after build"}.
 */
public final class At implements Progress {
  /** Passes through every catch in the driver, as its death would. */
  public static final class Death extends ThreadDeath {
    private static final long serialVersionUID = 1;
  }

  public interface Action {
    void run() throws Exception;
  }

  private final String moment;
  private final Action action;
  private @Nullable At next;
  private int passes;
  private boolean done;
  private boolean dead;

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

  public static At never() {
    return new At("never", () -> {});
  }

  /** Lets the moment go by this many times first. */
  public At afterPassing(int times) {
    passes = times;
    return this;
  }

  /** Adds an action at another moment. */
  public At andAt(String other, Action more) {
    next = new At(other, more);
    return this;
  }

  public boolean isNever() {
    return moment.equals("never");
  }

  @Override
  public Progress ofWindow() {
    return this;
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
    if (next != null) {
      next.reach(now);
    }
    if (dead) {
      throw new Death();
    }
    if (!done && now.equals(moment) && passes-- == 0) {
      done = true;
      try {
        action.run();
      } catch (Death death) {
        dead = true;
        throw death;
      } catch (Exception e) {
        throw new AssertionError("The action " + moment + " failed", e);
      }
    }
  }

  @Override
  public String toString() {
    return isNever() ? "undisturbed" : "stops " + moment;
  }
}

package io.saltload.job;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Passes progress on, and notices from it that a build is at work without HBase. */
final class WatchedProgress implements Progress {
  private static final String BUILD = "build";

  private final Progress shown;
  private final boolean buildsReadHBase;
  private final AtomicBoolean building;
  private final AtomicBoolean abandoned;
  private volatile String step = "";
  private volatile double done;

  WatchedProgress(Progress shown, boolean buildsReadHBase) {
    this(shown, buildsReadHBase, new AtomicBoolean(), new AtomicBoolean());
  }

  private WatchedProgress(
      Progress shown, boolean buildsReadHBase, AtomicBoolean building, AtomicBoolean abandoned) {
    this.shown = shown;
    this.buildsReadHBase = buildsReadHBase;
    this.building = building;
    this.abandoned = abandoned;
  }

  /** Returns whether a build has been at work since the last poll. */
  boolean pollBuilding() {
    return building.getAndSet(false);
  }

  /** From now on nothing is shown, as nothing may follow the result, and no step may start. */
  void abandon() {
    abandoned.set(true);
  }

  private Progress listener() {
    return abandoned.get() ? SILENT : shown;
  }

  @Override
  public void started(String name) {
    if (abandoned.get()) {
      throw new CancellationException("The command has ended before its step " + name);
    }
    step = name;
    shown.started(name);
  }

  /** A running job reports all the time. If its tasks wait for HBase, the fraction stands still. */
  @Override
  public void advanced(double fraction) {
    if (step.equals(BUILD) && (!buildsReadHBase || fraction > done)) {
      building.set(true);
    }
    done = fraction;
    listener().advanced(fraction);
  }

  @Override
  public void finished(String name) {
    step = "";
    listener().finished(name);
  }

  @Override
  public Progress ofWindow() {
    return new WatchedProgress(shown.ofWindow(), buildsReadHBase, building, abandoned);
  }

  @Override
  public void note(String message) {
    listener().note(message);
  }

  @Override
  public void warn(String message) {
    listener().warn(message);
  }

  @Override
  public void close() {
    listener().close();
  }
}

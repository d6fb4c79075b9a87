package io.saltload.input.time;

import org.jspecify.annotations.Nullable;

/**
 * What is known of the order of some local times in a file: how often they rise, fall and stay. It
 * sums up over slices, so that the result is the same wherever the file is split.
 */
final class Series {
  /** The steps of one kind from a time to the next. */
  static final class Steps {
    long all;

    /**
     * Those between two times of the repeated hour, and how many such times came before the last.
     */
    long inside;

    long at;

    /** The size of the smallest. */
    long least = Long.MAX_VALUE;

    private void add(Steps later, long insideBefore) {
      all += later.all;
      least = Math.min(least, later.least);
      inside += later.inside;
      at = later.inside > 0 ? insideBefore + later.at : at;
    }

    long outside() {
      return all - inside;
    }

    boolean mayBeAStepBack() {
      return all <= 1 && all == inside;
    }
  }

  final Steps rises = new Steps();
  final Steps falls = new Steps();
  final Steps ties = new Steps();

  /** How many of the times lie in the repeated hour. */
  long inside;

  /** By how much the clock goes back. */
  long shift;

  private @Nullable Point first;
  private @Nullable Point last;

  /** Steps are counted only between neighbours of one {@code group}. */
  void add(long millis, boolean isInside, int group) {
    Point point = new Point(millis, isInside, group);
    stepTo(point);
    inside += isInside ? 1 : 0;
    last = point;
  }

  void add(Series later) {
    shift = Math.max(shift, later.shift);
    if (later.first != null) {
      stepTo(later.first);
      rises.add(later.rises, inside);
      falls.add(later.falls, inside);
      ties.add(later.ties, inside);
      inside += later.inside;
      last = later.last;
    }
  }

  private void stepTo(Point next) {
    if (last == null) {
      first = next;
    } else if (last.group == next.group) {
      Steps steps = next.millis > last.millis ? rises : next.millis < last.millis ? falls : ties;
      steps.all++;
      steps.least = Math.min(steps.least, Math.abs(next.millis - last.millis));
      if (last.isInside && next.isInside) {
        steps.inside++;
        steps.at = inside;
      }
    }
  }

  boolean isEmpty() {
    return first == null;
  }

  /** Returns whether it begins in the repeated hour and then leaves it, in the order of time. */
  boolean runsOutOfTheHour(boolean backwards) {
    return first != null
        && last != null
        && first.isInside != backwards
        && last.isInside == backwards;
  }

  boolean spansTheHour() {
    return first != null && last != null && !first.isInside && !last.isInside;
  }

  private static final class Point {
    final long millis;
    final boolean isInside;
    final int group;

    Point(long millis, boolean isInside, int group) {
      this.millis = millis;
      this.isInside = isInside;
      this.group = group;
    }
  }
}

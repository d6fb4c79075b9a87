package io.saltload.build.changes;

import io.saltload.internal.key.TimeWindow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What some reducers have found missing from their files, or new in them. */
public final class Differences {
  /** The records that one file no longer has. */
  public static final class Missing {
    public long records;
    public TimeWindow span = TimeWindow.NONE;

    void add(long more, TimeWindow times) {
      records += more;
      span = span.hull(times);
    }
  }

  /** By file. */
  private final Map<Integer, Missing> missing = new HashMap<>();

  /** By file, if it may be merged: the times of its records that no list has. */
  private final Map<Integer, TimeWindow> unlisted = new HashMap<>();

  /** The timestamps of the loads whose lists could not be read. */
  public final Set<Long> damagedLists = new HashSet<>();

  public Missing missingFrom(int file) {
    return missing.computeIfAbsent(file, unused -> new Missing());
  }

  void noteUnlisted(int file, long millis) {
    unlisted.merge(file, new TimeWindow(millis, millis + 1), TimeWindow::hull);
  }

  public TimeWindow unlistedIn(int file) {
    return unlisted.getOrDefault(file, TimeWindow.NONE);
  }

  public void add(Differences other) {
    other.unlisted.forEach((file, times) -> unlisted.merge(file, times, TimeWindow::hull));
    other.missing.forEach((file, more) -> missingFrom(file).add(more.records, more.span));
    damagedLists.addAll(other.damagedLists);
  }
}

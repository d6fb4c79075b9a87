package io.saltload.build.changes;

import io.saltload.internal.key.TimeWindow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What some reducers have found missing from their files, or repeated in them. */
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

  /** By file: the first earlier load that put any of its records. */
  public final Map<Integer, Long> oldest = new HashMap<>();

  public final Returns returns = new Returns();

  /** The timestamps of the loads whose lists could not be read. */
  public final Set<Long> damagedLists = new HashSet<>();

  public Missing missingFrom(int file) {
    return missing.computeIfAbsent(file, unused -> new Missing());
  }

  public void add(Differences other) {
    returns.add(other.returns);
    other.oldest.forEach((file, load) -> oldest.merge(file, load, Math::min));
    other.missing.forEach((file, more) -> missingFrom(file).add(more.records, more.span));
    damagedLists.addAll(other.damagedLists);
  }
}

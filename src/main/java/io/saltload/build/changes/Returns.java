package io.saltload.build.changes;

import io.saltload.internal.key.TimeWindow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What some reducers have found of records that come again in another file. All goes by file. */
public final class Returns {
  /** A record's time, and the timestamp of the write that has changed its row. */
  public static final class Example {
    public final long millis;
    public final long write;

    Example(long millis, long write) {
      this.millis = millis;
      this.write = write;
    }

    Example earlier(Example other) {
      return millis <= other.millis ? this : other;
    }
  }

  /** The times of the records that seem new, in rows that a correction may have changed. */
  public TimeWindow exposed = TimeWindow.NONE;

  /** The first load that put any of those that were passed over. */
  public final Map<Integer, Long> oldest = new HashMap<>();

  /** One that was passed over, though a delete of some times has removed its row. */
  public final Map<Integer, Example> deleted = new HashMap<>();

  /** One that was passed over, though it may change a later value from the feed back. */
  public final Map<Integer, Example> outdated = new HashMap<>();

  /** One that is written over a correction, and may be a repeat. */
  public final Map<Integer, Example> doubtful = new HashMap<>();

  /** The files that have changed or dropped a record of their original. */
  public final Set<Integer> edited = new HashSet<>();

  void add(Returns other) {
    exposed = exposed.hull(other.exposed);
    other.oldest.forEach((file, load) -> oldest.merge(file, load, Math::min));
    other.deleted.forEach((file, one) -> deleted.merge(file, one, Example::earlier));
    other.doubtful.forEach((file, one) -> doubtful.merge(file, one, Example::earlier));
    other.outdated.forEach((file, one) -> outdated.merge(file, one, Example::earlier));
    edited.addAll(other.edited);
  }
}

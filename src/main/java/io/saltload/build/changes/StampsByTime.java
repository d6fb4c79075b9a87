package io.saltload.build.changes;

import io.saltload.internal.key.TimeWindow;
import java.util.Map;
import java.util.TreeMap;

/** A timestamp for each time, or 0. Of overlapping windows, the one that was put last counts. */
final class StampsByTime {
  /** From which time on each holds. */
  private final TreeMap<Long, Long> changes = new TreeMap<>();

  void put(TimeWindow window, long timestamp) {
    if (!window.isEmpty()) {
      changes.put(window.to(), at(window.to()));
      changes.subMap(window.from(), window.to()).clear();
      changes.put(window.from(), timestamp);
    }
  }

  boolean isEmpty() {
    return changes.isEmpty();
  }

  long at(long millis) {
    Map.Entry<Long, Long> last = changes.floorEntry(millis);
    return last == null ? 0 : last.getValue();
  }
}

package io.saltload.proof;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.WriteRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The scopes that writes after one have cleared. A year of hourly replaces makes thousands, so rows
 * find theirs by time.
 */
final class LaterClears {
  /** By the timestamps of those writes. */
  private final TreeMap<Long, RowScope> scopes = new TreeMap<>();

  /** The times at which any scope starts or ends. */
  private final TreeSet<Long> bounds = new TreeSet<>();

  /**
   * By the bound that starts it, the writes that have cleared in each stretch of time so far looked
   * at; latest first.
   */
  private final Map<Long, long[]> byStretch = new HashMap<>();

  LaterClears(List<WriteRecord> writes) {
    for (WriteRecord write : writes) {
      RowScope scope = requireNonNull(write.clears);
      scopes.put(write.timestamp, scope);
      bounds.addAll(List.of(scope.window().from(), scope.window().to()));
    }
  }

  boolean isEmpty() {
    return scopes.isEmpty();
  }

  Set<Long> timestamps() {
    return scopes.keySet();
  }

  /** Returns whether one of them has cleared all rows of these times. */
  boolean cover(TimeWindow span) {
    return scopes.values().stream()
        .anyMatch(scope -> scope.hasAnyId() && scope.window().covers(span));
  }

  /** Returns the timestamp of the last write that has cleared a row, or 0 if none has. */
  long clearedAt(KeyFormat format, byte[] key) {
    Long stretch =
        scopes.isEmpty() ? null : bounds.floor(format.timeOf(key).orElse(Long.MIN_VALUE));
    if (stretch != null) {
      for (long timestamp : byStretch.computeIfAbsent(stretch, this::clearingAt)) {
        if (requireNonNull(scopes.get(timestamp)).contains(format, key)) {
          return timestamp;
        }
      }
    }
    return 0;
  }

  private long[] clearingAt(long millis) {
    return scopes.descendingMap().entrySet().stream()
        .filter(clear -> clear.getValue().window().contains(millis))
        .mapToLong(Map.Entry::getKey)
        .toArray();
  }
}

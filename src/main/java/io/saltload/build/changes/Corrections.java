package io.saltload.build.changes;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The writes that may have changed rows which earlier loads put. */
public final class Corrections {
  enum Kind {
    FEED,
    PLAIN_LOAD,
    REPLACE,
    RETENTION,
    DELETE_OF_TIMES,
    DELETE_OF_TIMES_AND_IDS,
    DELETE_OF_IDS
  }

  /** The latest of each kind that may have changed one row. */
  static final class Latest {
    private static final Latest NONE = new Latest();

    private final Map<Kind, Long> timestamps = new EnumMap<>(Kind.class);

    private void add(Kind kind, long timestamp) {
      if (timestamp > 0) {
        timestamps.merge(kind, timestamp, Math::max);
      }
    }

    /** Returns the timestamp of the latest of some kinds, or 0. */
    long of(Kind... kinds) {
      return Arrays.stream(kinds)
          .mapToLong(kind -> timestamps.getOrDefault(kind, 0L))
          .max()
          .orElse(0);
    }

    boolean isEmpty() {
      return timestamps.isEmpty();
    }

    long any() {
      return of(Kind.values());
    }

    /** Returns the latest of those that have removed all that the row had. */
    long removal() {
      return Math.max(delete(), of(Kind.REPLACE, Kind.RETENTION));
    }

    long delete() {
      return of(Kind.DELETE_OF_TIMES, Kind.DELETE_OF_TIMES_AND_IDS, Kind.DELETE_OF_IDS);
    }
  }

  private static final class OfId {
    final long timestamp;
    final Kind kind;
    final TimeWindow reach;

    OfId(long timestamp, Kind kind, TimeWindow reach) {
      this.timestamp = timestamp;
      this.kind = kind;
      this.reach = reach;
    }
  }

  private final Map<Kind, StampsByTime> ofAnyId = new EnumMap<>(Kind.class);

  /** By the hashes of their ids, so that no job's settings keep one that is to be erased. */
  private final Map<String, List<OfId>> byId = new HashMap<>();

  private final Set<Set<Integer>> gaps = new HashSet<>();
  private TimeWindow reach = TimeWindow.NONE;

  /** Where the times of any load start or end. Between two of them, the same loads have records. */
  private final TreeSet<Long> edges = new TreeSet<>();

  /** The timestamps of the cells that may hold a corrected value, which an undo puts anew. */
  private final Set<Long> stamps = new HashSet<>();

  /** Those of them whose writes may also have cleared cells in the same rows. */
  private final Set<Long> stampsWithNulls = new HashSet<>();

  private final Set<Long> stampsOfFeeds = new HashSet<>();

  /** Takes writes in their order. */
  public Corrections(List<WriteRecord> writes) {
    TimeWindow loaded = TimeWindow.NONE;
    TimeWindow loadedWithNulls = TimeWindow.NONE;
    for (WriteRecord write : writes) {
      if (write.kind == WriteKind.UNDO) {
        stamps.add(write.timestamp);
      } else if (write.stands()) {
        if (write.mayCorrect() || write.widensRows()) {
          add(write, write.mayCorrect() ? loaded : loadedWithNulls);
        }
        TimeWindow times = write.recordTimes();
        if (write.feed != null && write.counts.conflicts > 0) {
          // One of its files may have corrected another.
          reach = reach.hull(times);
          ofAnyId
              .computeIfAbsent(Kind.FEED, unused -> new StampsByTime())
              .put(times, write.timestamp);
        }
        edges.addAll(List.of(times.from(), times.to()));
        loaded = loaded.hull(times);
        loadedWithNulls = write.mayHaveNulls() ? loadedWithNulls.hull(times) : loadedWithNulls;
      }
    }
  }

  private static Kind kindOf(WriteRecord write) {
    RowScope clears = write.clears;
    if (clears == null) {
      return write.feed != null ? Kind.FEED : Kind.PLAIN_LOAD;
    }
    if (write.kind != WriteKind.DELETE) {
      return Kind.REPLACE;
    }
    if (clears.hasAnyId()) {
      return write.isRetention ? Kind.RETENTION : Kind.DELETE_OF_TIMES;
    }
    return clears.window().covers(TimeWindow.ALL)
        ? Kind.DELETE_OF_IDS
        : Kind.DELETE_OF_TIMES_AND_IDS;
  }

  private void add(WriteRecord write, TimeWindow loaded) {
    RowScope scope = write.extent().orElse(RowScope.of(TimeWindow.NONE));
    TimeWindow times = scope.window().intersect(loaded);
    if (times.isEmpty()) {
      return;
    }
    reach = reach.hull(times);
    stamps.add(write.timestamp);
    if (write.feed != null) {
      stampsOfFeeds.add(write.timestamp);
    }
    if (write.clearsCells) {
      stampsWithNulls.add(write.timestamp);
    }
    if (scope.hasAnyId()) {
      ofAnyId
          .computeIfAbsent(kindOf(write), unused -> new StampsByTime())
          .put(times, write.timestamp);
    } else {
      gaps.addAll(scope.gaps());
      OfId correction = new OfId(write.timestamp, kindOf(write), times);
      scope
          .hashes()
          .forEach(id -> byId.computeIfAbsent(id, unused -> new ArrayList<>()).add(correction));
    }
  }

  /** Returns those that may have changed a record's row. */
  Latest of(KeyFormat format, byte[] key, long millis) {
    if (!reach.contains(millis)) {
      return Latest.NONE;
    }
    Latest latest = new Latest();
    ofAnyId.forEach((kind, byTime) -> latest.add(kind, byTime.at(millis)));
    for (Set<Integer> open : gaps) {
      for (OfId one : byId.getOrDefault(RowScope.hashOf(format.idOf(key), open), List.of())) {
        latest.add(one.kind, one.reach.contains(millis) ? one.timestamp : 0);
      }
    }
    return latest;
  }

  /**
   * Returns the timestamps of the corrections whose cells, or lack of them, a record would change.
   */
  List<Long> revertedBy(StoredRows.Effect effect) {
    return Stream.concat(
            effect.changed.stream().filter(stamps::contains),
            effect.stored.stream()
                .filter(stamp -> effect.addsCells && stampsWithNulls.contains(stamp)))
        .collect(toList());
  }

  boolean isOfFeed(long stamp) {
    return stampsOfFeeds.contains(stamp);
  }

  /** Returns a time that the same loads span as this one. There are few such times. */
  long standInFor(long millis) {
    return Objects.requireNonNullElse(edges.floor(millis), Long.MIN_VALUE);
  }
}

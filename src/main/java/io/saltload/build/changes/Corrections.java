package io.saltload.build.changes;

import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The writes that may have changed rows which earlier loads put. */
public final class Corrections {
  enum Kind {
    FEED,
    PLAIN_LOAD,
    REPLACE,
    RETENTION,
    DELETE_OF_TIMES,
    DELETE_OF_IDS
  }

  static final class Correction {
    final long timestamp;
    final Kind kind;

    /** The times in which it may have met the records of earlier loads. */
    final TimeWindow reach;

    Correction(long timestamp, Kind kind, TimeWindow reach) {
      this.timestamp = timestamp;
      this.kind = kind;
      this.reach = reach;
    }

    boolean removesRows() {
      return kind != Kind.FEED && kind != Kind.PLAIN_LOAD;
    }
  }

  private final List<Correction> ofAnyId = new ArrayList<>();

  /** By the hashes of their ids, so that no job's settings keep one that is to be erased. */
  private final Map<String, List<Correction>> byId = new HashMap<>();

  private final Set<Set<Integer>> gaps = new HashSet<>();
  private TimeWindow reach = TimeWindow.NONE;

  /**
   * The timestamps of the cells that may hold a value which was corrected outside the feed. An undo
   * puts such cells anew.
   */
  final Set<Long> stamps = new HashSet<>();

  /** Those of them whose writes may also have cleared cells in the same rows. */
  final Set<Long> stampsWithNulls = new HashSet<>();

  /** Takes writes in their order. */
  public Corrections(List<WriteRecord> writes, boolean countsFeeds) {
    TimeWindow loaded = TimeWindow.NONE;
    TimeWindow loadedWithNulls = TimeWindow.NONE;
    for (WriteRecord write : writes) {
      if (write.kind == WriteKind.UNDO) {
        stamps.add(write.timestamp);
      } else if (write.stands()) {
        if ((countsFeeds || write.feed == null) && (write.mayCorrect() || write.widensRows())) {
          add(write, write.mayCorrect() ? loaded : loadedWithNulls);
        }
        loaded = loaded.hull(write.recordTimes());
        loadedWithNulls =
            loadedWithNulls.hull(write.mayHaveNulls() ? write.recordTimes() : TimeWindow.NONE);
      }
    }
  }

  private static Kind kindOf(WriteRecord write) {
    if (write.clears == null) {
      return write.feed != null ? Kind.FEED : Kind.PLAIN_LOAD;
    }
    if (write.kind != WriteKind.DELETE) {
      return Kind.REPLACE;
    }
    if (write.isRetention) {
      return Kind.RETENTION;
    }
    return write.clears.hasAnyId() || !write.clears.window().covers(TimeWindow.ALL)
        ? Kind.DELETE_OF_TIMES
        : Kind.DELETE_OF_IDS;
  }

  private void add(WriteRecord write, TimeWindow loaded) {
    RowScope scope = write.extent().orElse(RowScope.of(TimeWindow.NONE));
    Correction correction =
        new Correction(write.timestamp, kindOf(write), scope.window().intersect(loaded));
    if (correction.reach.isEmpty()) {
      return;
    }
    reach = reach.hull(correction.reach);
    if (write.feed == null) {
      stamps.add(write.timestamp);
      if (write.clearsCells) {
        stampsWithNulls.add(write.timestamp);
      }
    }
    if (scope.hasAnyId()) {
      ofAnyId.add(correction);
    } else {
      gaps.addAll(scope.gaps());
      scope
          .hashes()
          .forEach(id -> byId.computeIfAbsent(id, unused -> new ArrayList<>()).add(correction));
    }
  }

  /** Returns those that may have changed a record's row, in no order. */
  List<Correction> reaching(KeyFormat format, byte[] key, long millis) {
    if (!reach.contains(millis)) {
      return List.of();
    }
    List<Correction> found = new ArrayList<>();
    addReaching(ofAnyId, millis, found);
    for (Set<Integer> open : gaps) {
      addReaching(
          byId.getOrDefault(RowScope.hashOf(format.idOf(key), open), List.of()), millis, found);
    }
    return found;
  }

  private static void addReaching(List<Correction> some, long millis, List<Correction> found) {
    for (Correction correction : some) {
      if (correction.reach.contains(millis)) {
        found.add(correction);
      }
    }
  }
}

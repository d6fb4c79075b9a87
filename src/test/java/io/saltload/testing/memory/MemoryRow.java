package io.saltload.testing.memory;

import static java.util.stream.Collectors.toList;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.io.TimeRange;

/**
 * One family's cells and delete markers in a row, and HBase's rules for which of them a scan meets.
 */
final class MemoryRow {
  static final long FOR_EVER = Long.MAX_VALUE;

  /** A cell with its own time to live. */
  private static final class Stored {
    final Cell cell;
    final long ttl;

    Stored(Cell cell, long ttl) {
      this.cell = cell;
      this.ttl = ttl;
    }

    boolean livesAt(long now) {
      return ttl == FOR_EVER || cell.getTimestamp() + ttl >= now;
    }
  }

  /**
   * In HBase's order, so a marker precedes what it masks. Of cells with one column, timestamp and
   * type, the latest comes first, and hides the others for as long as it lives.
   */
  private final NavigableMap<Cell, Deque<Stored>> cells =
      new TreeMap<>(CellComparator.getInstance());

  void add(Cell cell, long ttl) {
    cells.computeIfAbsent(cell, unused -> new ArrayDeque<>(1)).addFirst(new Stored(cell, ttl));
  }

  /** Leaves only what a reader can see. */
  void compact(ColumnFamilyDescriptor family, long now) {
    Set<Cell> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    kept.addAll(visible(family, TimeRange.allTime(), now));
    cells.values().forEach(same -> same.removeIf(stored -> !kept.contains(stored.cell)));
    cells.values().removeIf(Deque::isEmpty);
  }

  /** Returns cells and markers alike. Only a cell's own time to live hides it here. */
  List<Cell> raw(TimeRange range, long now) {
    return living(now).filter(cell -> range.withinTimeRange(cell.getTimestamp())).collect(toList());
  }

  /** Versions are counted within the time range, so it can show one that only awaits compaction. */
  List<Cell> visible(ColumnFamilyDescriptor family, TimeRange range, long now) {
    long oldest =
        family.getTimeToLive() == HConstants.FOREVER
            ? Long.MIN_VALUE
            : now - 1000L * family.getTimeToLive();
    boolean seesPastMarkers = family.getKeepDeletedCells() != KeepDeletedCells.FALSE;
    List<Cell> markers = new ArrayList<>();
    List<Cell> shown = new ArrayList<>();
    int versions = 0;
    for (Cell cell : living(now).collect(toList())) {
      boolean inRange = range.withinTimeRange(cell.getTimestamp());
      if (cell.getType() != Cell.Type.Put) {
        if (inRange || !seesPastMarkers) {
          markers.add(cell);
        }
      } else if (inRange && markers.stream().noneMatch(marker -> masks(marker, cell))) {
        if (shown.isEmpty() || !CellUtil.matchingQualifier(cell, shown.get(shown.size() - 1))) {
          versions = 0;
        }
        if (versions
            < (cell.getTimestamp() < oldest ? family.getMinVersions() : family.getMaxVersions())) {
          shown.add(cell);
          versions++;
        }
      }
    }
    return shown;
  }

  private Stream<Cell> living(long now) {
    return cells.values().stream()
        .flatMap(same -> same.stream().filter(stored -> stored.livesAt(now)).limit(1))
        .map(stored -> stored.cell);
  }

  private static boolean masks(Cell marker, Cell cell) {
    Cell.Type type = marker.getType();
    boolean wholeFamily = type == Cell.Type.DeleteFamily || type == Cell.Type.DeleteFamilyVersion;
    boolean olderToo = type == Cell.Type.DeleteFamily || type == Cell.Type.DeleteColumn;
    return (wholeFamily || CellUtil.matchingQualifier(marker, cell))
        && (olderToo
            ? cell.getTimestamp() <= marker.getTimestamp()
            : cell.getTimestamp() == marker.getTimestamp());
  }
}

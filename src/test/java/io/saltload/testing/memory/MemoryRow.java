package io.saltload.testing.memory;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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

  /** Each cell with its own time to live. In HBase's order, so a marker precedes what it masks. */
  private final NavigableMap<Cell, Long> cells = new TreeMap<>(CellComparator.getInstance());

  /** Of two cells with one column, timestamp and type, the later stays. */
  void add(Cell cell, long ttl) {
    cells.remove(cell);
    cells.put(cell, ttl);
  }

  /** Leaves only what a reader can see. */
  void compact(ColumnFamilyDescriptor family, long now) {
    Set<Cell> kept = new TreeSet<>(CellComparator.getInstance());
    kept.addAll(visible(family, TimeRange.allTime(), now));
    cells.keySet().removeIf(cell -> !kept.contains(cell));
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
    return cells.entrySet().stream()
        .filter(
            cell ->
                cell.getValue() == FOR_EVER
                    || cell.getKey().getTimestamp() + cell.getValue() >= now)
        .map(Map.Entry::getKey);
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

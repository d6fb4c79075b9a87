package io.saltload.testing.memory;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Applies a scan's bounds, columns, filter and limits. It reads each row when it gets there. */
final class MemoryScanner implements ResultScanner {
  private final MemoryTable table;
  private final Scan scan;
  private final @Nullable Filter filter;
  private byte @Nullable [] position;
  private int returned;

  MemoryScanner(MemoryTable table, Scan scan) throws IOException {
    this.table = table;
    this.scan = new Scan(scan);
    // A server gets a copy too, so a filter's state never outlasts its scan.
    filter =
        scan.hasFilter() ? ProtobufUtil.toFilter(ProtobufUtil.toFilter(scan.getFilter())) : null;
    if (scan.getBatch() > 0
        || scan.getMaxResultsPerColumnFamily() >= 0
        || scan.getRowOffsetPerColumnFamily() > 0) {
      throw new AssertionError("Parts of rows are not modelled");
    }
    if (scan.isRaw()
        && scan.getFamilyMap().values().stream()
            .anyMatch(columns -> columns != null && !columns.isEmpty())) {
      throw new DoNotRetryIOException("Cannot specify any column for a raw scan");
    }
    table.requireFamilies(scan.getFamilyMap().keySet());
  }

  @Override
  public @Nullable Result next() throws IOException {
    while (scan.getLimit() <= 0 || returned < scan.getLimit()) {
      byte[] key =
          position == null
              ? table.keyFrom(scan.getStartRow(), scan.includeStartRow(), scan.isReversed())
              : table.keyFrom(position, false, scan.isReversed());
      if (key == null || isPastStop(key) || (filter != null && filter.filterAllRemaining())) {
        break;
      }
      position = key;
      List<Cell> cells = read(key);
      if (!cells.isEmpty()) {
        returned++;
        return Result.create(cells);
      }
    }
    return null;
  }

  private boolean isPastStop(byte[] key) {
    int order = Bytes.compareTo(key, scan.getStopRow()) * (scan.isReversed() ? -1 : 1);
    return scan.getStopRow().length > 0 && (order > 0 || (order == 0 && !scan.includeStopRow()));
  }

  private List<Cell> read(byte[] key) throws IOException {
    List<Cell> cells = new ArrayList<>();
    if (filter != null) {
      filter.reset();
      if (filter.filterRowKey(KeyValueUtil.createFirstOnRow(key))) {
        return cells;
      }
    }
    for (ColumnFamilyDescriptor family : table.descriptor().getColumnFamilies()) {
      if (!scan.hasFamilies() || scan.getFamilyMap().containsKey(family.getName())) {
        TimeRange range =
            scan.getColumnFamilyTimeRange().getOrDefault(family.getName(), scan.getTimeRange());
        pick(
            table.cells(key, family, range, scan.isRaw()),
            scan.getFamilyMap().get(family.getName()),
            cells);
      }
    }
    if (filter != null && filter.hasFilterRow()) {
      filter.filterRowCells(cells);
      if (filter.filterRow()) {
        cells.clear();
      }
    }
    return cells;
  }

  /** The scan's own limit of versions counts what the filter lets through. */
  private void pick(List<Cell> family, @Nullable NavigableSet<byte[]> columns, List<Cell> picked)
      throws IOException {
    Cell previous = null;
    int versions = 0;
    boolean columnDone = false;
    for (Cell cell : family) {
      if (previous == null || !CellUtil.matchingQualifier(previous, cell)) {
        versions = 0;
        columnDone =
            columns != null
                && !columns.isEmpty()
                && !columns.contains(CellUtil.cloneQualifier(cell));
      }
      previous = cell;
      if (columnDone) {
        continue;
      }
      Filter.ReturnCode code = filter == null ? Filter.ReturnCode.INCLUDE : filter.filterCell(cell);
      if (code.name().startsWith("INCLUDE")) {
        // Without a filter, a raw scan's markers do not count as versions.
        versions += cell.getType() == Cell.Type.Put || filter != null ? 1 : 0;
        columnDone = versions > scan.getMaxVersions();
        if (!columnDone) {
          picked.add(
              KeyValueUtil.copyToNewKeyValue(filter == null ? cell : filter.transformCell(cell)));
        }
      }
      columnDone |= code.name().endsWith("NEXT_COL");
      if (code.name().endsWith("NEXT_ROW")) {
        return;
      }
    }
  }

  @Override
  public boolean renewLease() {
    return true;
  }

  @Override
  public @Nullable ScanMetrics getScanMetrics() {
    return null;
  }

  @Override
  public void close() {}
}

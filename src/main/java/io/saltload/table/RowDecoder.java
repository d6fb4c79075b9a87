package io.saltload.table;

import io.saltload.key.KeyFormat;
import io.saltload.key.RowId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one query: tells the region servers what to leave out, and decodes the rest.
 */
final class RowDecoder {
  final @Nullable Filter filter;
  private final KeyFormat keys;
  private final CellFormat cells;
  private final List<ColumnPick> picks;

  RowDecoder(KeyFormat keys, CellFormat cells, RowQuery query, TableDescriptor table) {
    this.keys = keys;
    this.cells = cells;
    List<ColumnPick> named =
        query.columns.stream()
            .map(name -> new ColumnPick(name, table))
            .collect(Collectors.toList());
    picks = cells.namesCellsForColumns() ? List.of() : named;
    List<Filter> filters = new ArrayList<>();
    if (!query.ids.isEmpty()) {
      List<RowId> ids = query.ids.stream().map(RowId::of).collect(Collectors.toList());
      filters.add(
          new RowFilter(CompareOperator.EQUAL, new RegexStringComparator(keys.patternOf(ids))));
    }
    if (!named.isEmpty() && cells.namesCellsForColumns()) {
      filters.add(
          new FilterList(
              FilterList.Operator.MUST_PASS_ONE,
              named.stream().map(ColumnPick::filter).collect(Collectors.toList())));
    }
    filter = filters.isEmpty() ? null : new FilterList(filters);
  }

  /** Returns the row, or nothing if it has no column that was asked for. */
  Optional<TableRow> decode(Result stored) {
    TableRow row = new TableRow(stored.getRow(), keys, () -> columnsOf(stored));
    return stored.isEmpty() || (!picks.isEmpty() && columnsOf(stored).isEmpty())
        ? Optional.empty()
        : Optional.of(row);
  }

  private SortedMap<Column, byte[]> columnsOf(Result stored) {
    SortedMap<Column, byte[]> found = new TreeMap<>();
    for (Cell cell : stored.rawCells()) {
      found.put(
          new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)),
          CellUtil.cloneValue(cell));
    }
    SortedMap<Column, byte[]> columns = cells.decode(found);
    if (!picks.isEmpty()) {
      columns.keySet().removeIf(column -> picks.stream().noneMatch(pick -> pick.matches(column)));
    }
    return columns;
  }
}

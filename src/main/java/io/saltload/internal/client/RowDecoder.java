package io.saltload.internal.client;

import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.SaltedFormat;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one query: tells the region servers what to leave out, and decodes the rest.
 */
final class RowDecoder {
  final ScanQuery query;
  final @Nullable Filter filter;
  private final KeyFormat keys;
  private final CellFormat cells;

  private final RowScope scope;
  private final List<ColumnPick> picks;

  RowDecoder(KeyFormat keys, CellFormat cells, ScanQuery query, TableDescriptor table) {
    this.keys = keys;
    this.cells = cells;
    this.query = query;
    scope = query.scope();
    List<ColumnPick> named =
        query.columns.stream()
            .map(name -> new ColumnPick(name, table))
            .collect(Collectors.toList());
    picks = cells.namesCellsForColumns() ? List.of() : named;
    filter =
        query.keysOnly || List.of().equals(query.needed)
            ? TableAdmin.keysOnly()
            : cells.namesCellsForColumns() ? filterOf(named, query.needed) : null;
  }

  private static @Nullable Filter filterOf(List<ColumnPick> named, @Nullable List<Column> needed) {
    if (named.isEmpty() && needed == null) {
      return null;
    }
    // A row that has none of the needed columns shows by its first cell.
    Stream<Filter> any =
        needed == null
            ? named.stream().map(ColumnPick::filter)
            : Stream.concat(
                Stream.of(new FirstKeyOnlyFilter()),
                needed.stream()
                    .map(
                        column ->
                            new QualifierFilter(
                                CompareOperator.EQUAL,
                                new BinaryComparator(column.qualifierBytes()))));
    return new FilterList(FilterList.Operator.MUST_PASS_ONE, any.collect(Collectors.toList()));
  }

  /** Opens the query's rows in a range, with the limits that the scan sets. */
  ResultScanner open(Table table, KeyRange range, Scan scan) throws IOException {
    range.bound(scan, query.reverse).setFilter(filter).setCacheBlocks(query.cached);
    return query.latest
        ? new LatestSeeker(
            table,
            range,
            scan,
            (SaltedFormat) keys,
            scope,
            row -> picks.isEmpty() || decode(row).isPresent())
        : scope.open(table::getScanner, scan, keys);
  }

  Optional<DecodedRow> get(OpenTable table, byte[] key) throws IOException {
    return decode(table.get(new Get(key).setFilter(filter)));
  }

  /** Returns the keys that are still to be read after a row. */
  KeyRange beyond(byte[] key) {
    return query.latest
        ? LatestSeeker.beyondId((SaltedFormat) keys, key, query.reverse)
        : KeyRange.beyond(key, false, query.reverse);
  }

  /** Returns the row, or nothing if it has no column that was asked for. */
  Optional<DecodedRow> decode(Result stored) {
    if (stored.isEmpty()) {
      return Optional.empty();
    }
    SortedMap<Column, byte[]> columns = columnsOf(stored);
    return !picks.isEmpty() && columns.isEmpty()
        ? Optional.empty()
        : Optional.of(new DecodedRow(stored.getRow(), keys, columns));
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

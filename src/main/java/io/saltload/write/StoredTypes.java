package io.saltload.write;

import static io.saltload.SaltloadException.badOptions;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonPrimitive;
import io.saltload.input.record.Names;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.TableStore;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.SubstringComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;

/**
 * Changes the types in a table's layout. A column that holds data keeps its own, as its cells would
 * be misread.
 */
public final class StoredTypes {
  private StoredTypes() {}

  /**
   * Leaves out whole numbers for id columns that hold text. Those are read as such numbers, and
   * stored as text.
   */
  public static Map<String, ValueType> withoutTextIds(
      TableStore table, TableLayout layout, Map<String, ValueType> wanted) throws IOException {
    Map<String, ValueType> left = new TreeMap<>(wanted);
    for (Map.Entry<String, ValueType> type : wanted.entrySet()) {
      String column = type.getKey();
      if (Set.of(ValueType.INT, ValueType.LONG).contains(type.getValue())
          && !layout.isOfAnothers()
          && Names.find(layout.keys().idColumns(), column) >= 0
          && layout.cells().types().of(column) == ValueType.STRING
          && (!layout.isStored() || firstInUse(table, layout.cells(), List.of(column)).isPresent())
          && TableLayout.storedIn(table.require()).orElse(layout).cells().types().of(column)
              == ValueType.STRING) {
        left.remove(column);
      }
    }
    return left;
  }

  /** Refuses types that the table cannot take. */
  public static void requireUnused(
      TableStore table, TableLayout layout, Map<String, ValueType> wanted) throws IOException {
    ColumnTypes types = layout.cells().types();
    List<String> changed =
        wanted.keySet().stream()
            .filter(column -> wanted.get(column) != types.of(column))
            // Another program's cells have whatever type it gave them, which a load must be told.
            .filter(column -> !layout.isOfAnothers() || types.of(column) != ValueType.STRING)
            .collect(toList());
    if (changed.isEmpty()) {
      return;
    }
    if (!layout.isStored()) {
      throw badOptions(
          "Table %s has no Saltload layout to keep --types in; leave it out, or use a new table",
          table.name());
    }
    Optional<String> used = firstInUse(table, layout.cells(), changed);
    if (used.isEmpty()) {
      return;
    }
    TableLayout now = layoutOf(table.require());
    if (!now.cells().types().equals(types)) {
      // A load beside this one has given the column its type, and then its data.
      requireUnused(table, now, wanted);
      return;
    }
    throw badOptions(
        "The column %s of table %s holds data as %s, so it cannot become %s; leave it out of"
            + " --types, or use another column or table",
        Printable.quote(used.get()),
        table.name(),
        types.of(used.get()).word(),
        requireNonNull(wanted.get(used.get())).word());
  }

  /**
   * Stores types that the table lacks. Under a lock, since the windows of a backfill each bring
   * theirs.
   */
  public static synchronized void store(TableStore table, Map<String, ValueType> changes)
      throws IOException {
    if (changes.isEmpty()) {
      return;
    }
    TableDescriptor descriptor = table.require();
    Optional<TableLayout> layout = TableLayout.storedIn(descriptor);
    if (layout.isPresent()
        && !layout.get().cells().types().with(changes).equals(layout.get().cells().types())) {
      table.storeLayout(layout.get().withTypes(changes).storeIn(descriptor));
    }
  }

  /** An undo's cells are not in the table yet, but have their types. */
  public static void requireNoUndoUnderWay(History history) {
    for (WriteRecord write : history.writes) {
      if (write.kind == WriteKind.UNDO && !history.isFinished(write)) {
        throw badOptions(
            "No column can change its type while %s is unfinished; no row was loaded. Finish that"
                + " undo first",
            write.id);
      }
    }
  }

  /**
   * Takes back the types that undone loads brought, unless a load that stands has the column, or
   * any row of a table of Saltload's own.
   */
  public static void dropOrphans(TableWork table) throws IOException {
    List<WriteRecord> latestFirst =
        table.ledger.history().writes.stream()
            .filter(write -> write.files > 0 && write.hasReached(WriteState.COMMITTING))
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.reverse(latestFirst);
    CellFormat cells = TableLayout.storedIn(table.store.require()).orElse(table.layout).cells();
    Set<String> orphans =
        latestFirst.stream()
            .filter(write -> write.undone)
            .flatMap(
                write ->
                    retypedBy(write)
                        .filter(column -> typeIn(write, column) == cells.types().of(column)))
            .collect(toSet());
    Map<String, ValueType> earlier = new HashMap<>();
    for (String column : orphans) {
      ValueType type = withoutUndone(table.ledger, latestFirst, column, cells.types().of(column));
      if (type != cells.types().of(column)
          && (table.layout.isOfAnothers()
              || firstInUse(table.store, cells, List.of(column)).isEmpty())) {
        earlier.put(column, type);
      }
    }
    store(table.store, earlier);
  }

  /**
   * Goes back through the undone loads that changed a column's type, as far as one that stands and
   * relies on it.
   */
  private static ValueType withoutUndone(
      Ledger ledger, List<WriteRecord> latestFirst, String column, ValueType stored)
      throws IOException {
    ValueType type = stored;
    for (WriteRecord load : latestFirst) {
      if (typeIn(load, column) == type) {
        boolean brought = retypedBy(load).anyMatch(column::equals);
        if (load.undone) {
          type = brought ? ColumnTypes.parse(requireNonNull(load.typesBefore)).of(column) : type;
        } else if (brought
            || ledger.shapeOf(load).stream()
                .flatMap(shape -> shape.parsedColumns().stream())
                .anyMatch(own -> own.qualifier().equalsIgnoreCase(column))) {
          break;
        }
      }
    }
    return type;
  }

  private static Stream<String> retypedBy(WriteRecord load) {
    ColumnTypes before =
        ColumnTypes.parse(Objects.requireNonNullElse(load.typesBefore, load.types));
    ColumnTypes after = ColumnTypes.parse(load.types);
    return Stream.concat(before.typed().keySet().stream(), after.typed().keySet().stream())
        .filter(column -> before.of(column) != after.of(column));
  }

  private static ValueType typeIn(WriteRecord load, String column) {
    return ColumnTypes.parse(load.types).of(column);
  }

  private static TableLayout layoutOf(TableDescriptor table) {
    return TableLayout.of(table, null, List.of());
  }

  private static Optional<String> firstInUse(
      TableStore table, CellFormat cells, List<String> columns) throws IOException {
    Filter any =
        new FilterList(
            FilterList.Operator.MUST_PASS_ONE,
            columns.stream().map(column -> holding(cells, column)).collect(toList()));
    try (ResultScanner rows =
        table.open(new Scan().setFilter(any).setCacheBlocks(false).setOneRowLimit())) {
      Result row = rows.next();
      if (row == null) {
        return Optional.empty();
      }
      Cell cell = row.rawCells()[0];
      Column stored = new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell));
      Set<Column> found =
          cells.decode(new TreeMap<>(Map.of(stored, CellUtil.cloneValue(cell)))).keySet();
      return columns.stream()
          .filter(
              column -> found.stream().anyMatch(held -> held.qualifier().equalsIgnoreCase(column)))
          .findFirst()
          .or(() -> Optional.of(columns.get(0)));
    }
  }

  private static Filter holding(CellFormat cells, String column) {
    return cells.namesCellsForColumns()
        ? new QualifierFilter(
            CompareOperator.EQUAL,
            new RegexStringComparator(
                "\\A" + Pattern.quote(column) + "\\z",
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE))
        : new ValueFilter(
            CompareOperator.EQUAL, new SubstringComparator(new JsonPrimitive(column) + ":"));
  }

  /**
   * Has the ledger remember the keys of another program's table, beside the types that it has for
   * it.
   */
  public static synchronized void storeKeys(TableStore table, TableLayout layout)
      throws IOException {
    TableDescriptor descriptor = table.require();
    Optional<TableLayout> known = TableLayout.storedIn(descriptor);
    if (known.filter(own -> own.keys().equals(layout.keys())).isEmpty()) {
      table.storeLayout(known.orElse(layout).withKeys(layout.keys()).storeIn(descriptor));
    }
  }
}

package io.saltload.spark;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.record.Names;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.table.RowRecords;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.Printable;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.client.ScanQuery;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.TableLayout;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.HBaseCluster;
import io.saltload.ledger.Ledgers;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;

/**
 * Finds a table's columns: those that its loads have recorded, and any more in its first and last
 * rows. They are named as in an export.
 */
final class TableSchema {
  private static final int SAMPLED_ROWS = 200;
  private static final DecimalType USUAL_DECIMAL = DecimalType.SYSTEM_DEFAULT();

  final List<TableColumn> columns = new ArrayList<>();
  private final TableLayout layout;
  private final String family;
  private final boolean isLayoutShown;
  private final List<DecodedRow> sample = new ArrayList<>();

  TableSchema(HBaseCluster cluster, TableName table, SaltedRows rows) throws IOException {
    layout = rows.layout();
    for (ScanQuery end : List.of(ScanQuery.all(), ScanQuery.all().reverse())) {
      try (Stream<DecodedRow> some = rows.scan(end.limit(SAMPLED_ROWS))) {
        some.forEach(sample::add);
      }
    }
    SortedSet<Column> cells = recordedIn(cluster, table);
    sample.forEach(row -> cells.addAll(row.columns().keySet()));
    isLayoutShown = rows.family().isPresent();
    family = rows.family().orElse(FamilySettings.DEFAULT);
    List<String> ids =
        layout.keys().template().isPresent()
            ? List.of()
            : new RowRecords(family, layout.keys().idColumns()).idNames();
    columns.add(layout.keys().template().isPresent() ? TableColumn.key() : TableColumn.time());
    for (int i = 0; i < ids.size(); i++) {
      columns.add(TableColumn.id(ids.get(i), i, typeOfId(i)));
    }
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(ids);
    for (Column cell : cells) {
      String name = OwnColumns.nameOf(cell, family);
      // Spark refuses two names that differ only in case.
      if (!ids.contains(name)) {
        columns.add(
            TableColumn.cell(
                taken.add(name) ? name : OwnColumns.spelledOut(cell, family), cell, typeOf(cell)));
      }
    }
  }

  private SortedSet<Column> recordedIn(HBaseCluster cluster, TableName table) throws IOException {
    try {
      return new Ledgers(cluster).of(table, layout.tableId()).columns();
    } catch (AccessDeniedException mayReadOnlyTheTable) {
      return new TreeSet<>();
    }
  }

  /** A key has an id's text, which is a number only if it is spelled as one. */
  private DataType typeOfId(int index) {
    ValueType type = layout.cells().types().of(layout.keys().idColumns().get(index));
    boolean isNumber =
        (type == ValueType.INT || type == ValueType.LONG)
            && sample.stream()
                .map(DecodedRow::id)
                .allMatch(id -> index >= id.size() || type.exactValueOf(id.get(index)).isPresent());
    return requireNonNull(TableColumn.TYPES.get(isNumber ? type : ValueType.STRING));
  }

  private DataType typeOf(Column cell) {
    ValueType type = layout.cells().types().of(cell.qualifier());
    Stream<byte[]> values =
        sample.stream().map(row -> row.columns().get(cell)).filter(Objects::nonNull);
    if (type == ValueType.DECIMAL) {
      return decimalFor(
          values
              .flatMap(text -> type.exactValueOf(new String(text, UTF_8)).stream())
              .map(BigDecimal.class::cast)
              .collect(toList()));
    }
    return type == ValueType.STRING && !values.allMatch(JsonBytes::isText)
        ? DataTypes.BinaryType
        : requireNonNull(TableColumn.TYPES.get(type));
  }

  /** Each cell has a scale of its own, and Spark's column only one. */
  private static DataType decimalFor(List<BigDecimal> values) {
    int room =
        USUAL_DECIMAL.precision()
            - values.stream()
                .mapToInt(value -> value.precision() - value.scale())
                .reduce(0, Math::max);
    int scale = values.stream().mapToInt(BigDecimal::scale).reduce(0, Math::max);
    return scale > room
        ? DataTypes.StringType
        : DataTypes.createDecimalType(
            USUAL_DECIMAL.precision(), Math.max(scale, Math.min(room, USUAL_DECIMAL.scale())));
  }

  /**
   * Returns the column that a schema's field stands for, which the table need not be known to have.
   */
  TableColumn resolve(StructField field) {
    List<TableColumn> offered = new ArrayList<>(columns);
    offered.add(TableColumn.key());
    if (layout.keys().hashesContent()) {
      offered.add(TableColumn.hash());
    }
    int found =
        Names.find(offered.stream().map(column -> column.name).collect(toList()), field.name());
    if (found < 0 && field.name().equalsIgnoreCase(OwnColumns.TIME)) {
      layout.keys().requireSalted(OwnColumns.TIME);
    }
    if (found < 0 && !isLayoutShown) {
      throw badOptions(
          "Cannot find the column %s, which may be packed or in the key, as HBase shows the table's"
              + " layout only with the right C (create) or A (admin); have that granted",
          Printable.quote(field.name()));
    }
    return (found >= 0
            ? offered.get(found)
            : TableColumn.cell(
                field.name(), OwnColumns.columnOf(field.name(), family), DataTypes.StringType))
        .as(field);
  }
}

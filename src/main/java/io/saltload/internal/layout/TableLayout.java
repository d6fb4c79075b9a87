package io.saltload.internal.layout;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.Argument;
import io.saltload.internal.Printable;
import io.saltload.internal.Scans;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.KeyTemplate;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A table's keys and cell format: the one stored in its descriptor, or one stated for a table
 * without.
 */
public final class TableLayout {
  /** The format of a table with time-first keys and a text cell for each column. */
  private static final int FORMAT = 1;

  private static final int LATEST_FORMAT = 3;
  private static final String TEMPLATE_KEY = "saltload.key.template";
  private static final String ZONE_KEY = "saltload.key.zone";
  private static final String ORDER_KEY = "saltload.key.order";
  private static final String CELLS_KEY = "saltload.cells";

  private static final String TYPES_KEY = "saltload.types";
  private static final String FOLDERS_KEY = "saltload.folders";
  private static final String FORMAT_KEY = "saltload.format";
  private static final String BUCKETS_KEY = "saltload.buckets";
  private static final String ID_COLUMNS_KEY = "saltload.id.columns";
  private static final String TABLE_ID_KEY = "saltload.table.id";
  private static final int SAMPLED_ROWS_PER_SALT = 3;

  /** Where a layout is kept. */
  private enum Home {
    DESCRIPTOR,
    LEDGER,
    NOWHERE
  }

  private final KeyLayout keys;
  private final CellFormat cells;
  private final String tableId;
  private final Home home;
  private final boolean takesFolders;

  private TableLayout(
      KeyLayout keys, CellFormat cells, String tableId, Home home, boolean takesFolders) {
    this.takesFolders = takesFolders;
    this.cells = cells;
    this.keys = keys;
    this.tableId = tableId;
    this.home = home;
  }

  /** Returns the layout for a new table with this cell format, and a new random id. */
  public static TableLayout create(KeyLayout keys, CellFormat cells) {
    return new TableLayout(keys, cells, UUID.randomUUID().toString(), Home.DESCRIPTOR, true);
  }

  /** Returns the layout for another program's table, which the ledger is to remember. */
  public static TableLayout ofAnothers(TableDescriptor table, KeyTemplate template) {
    return new TableLayout(
        new KeyLayout(template), CellFormat.COLUMNS, idOf(table), Home.LEDGER, true);
  }

  /**
   * Returns a layout for one load alone, which stores its fields as they are, whatever the table's
   * own says.
   */
  public static TableLayout forOneLoad(TableDescriptor table, KeyTemplate template) {
    return new TableLayout(
        new KeyLayout(template), CellFormat.COLUMNS, idOf(table), Home.NOWHERE, false);
  }

  /** Returns the layout in a descriptor, if it has one. */
  public static Optional<TableLayout> storedIn(TableDescriptor table) {
    String format = table.getValue(FORMAT_KEY);
    if (format == null) {
      return Optional.empty();
    }
    if (IntStream.rangeClosed(FORMAT, LATEST_FORMAT)
        .noneMatch(known -> format.equals("" + known))) {
      throw badOptions(
          "Table %s has key format %s, but this release knows only up to format %d; upgrade"
              + " Saltload",
          table.getTableName(), format, LATEST_FORMAT);
    }
    String ids = table.getValue(ID_COLUMNS_KEY);
    List<String> idColumns =
        ids == null
            ? List.of()
            : Arrays.stream(ids.split(","))
                .map(id -> URLDecoder.decode(id, UTF_8))
                .collect(toList());
    return Optional.of(
        new TableLayout(
            new KeyLayout(
                keyFormatIn(table), Integer.parseInt(table.getValue(BUCKETS_KEY)), idColumns),
            cellsIn(table)
                .withTypes(ColumnTypes.parse(Objects.toString(table.getValue(TYPES_KEY), ""))),
            table.getValue(TABLE_ID_KEY),
            RememberedLayout.isIn(table) ? Home.LEDGER : Home.DESCRIPTOR,
            table.getValue(FOLDERS_KEY) != null));
  }

  /** Returns the order of keys that a descriptor states, or else the usual one. */
  public static KeyFormat keyFormatIn(TableDescriptor table) {
    if (table.getValue(TEMPLATE_KEY) != null) {
      return new KeyTemplate(table.getValue(TEMPLATE_KEY), ZoneId.of(table.getValue(ZONE_KEY)));
    }
    return KeyFormat.ID_FIRST.name().equals(table.getValue(ORDER_KEY))
        ? KeyFormat.ID_FIRST
        : KeyFormat.TIME_FIRST;
  }

  private static CellFormat cellsIn(TableDescriptor table) {
    String name = Objects.requireNonNullElse(table.getValue(CELLS_KEY), CellFormat.COLUMNS.name());
    return Stream.of(CellFormat.COLUMNS, CellFormat.PACKED)
        .filter(known -> known.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                badOptions(
                    "Table %s has cells in the format %s, which this release does not know; upgrade"
                        + " Saltload",
                    table.getTableName(), name));
  }

  /**
   * Returns the stored layout, or else the stated one.
   *
   * @throws SaltloadException if there is neither, or the two differ in their buckets
   */
  public static TableLayout of(
      TableDescriptor table, @Nullable Integer buckets, List<String> statedIdColumns) {
    Optional<TableLayout> stored = storedIn(table);
    if (stored.isEmpty()) {
      if (buckets == null) {
        throw badOptions(
            "Table %s has no Saltload layout; pass %s to state how many salts its keys have. If"
                + " they are another program's, load it with a key template",
            table.getTableName(), Argument.BUCKETS);
      }
      return new TableLayout(
          new KeyLayout(buckets, statedIdColumns),
          CellFormat.COLUMNS,
          idOf(table),
          Home.NOWHERE,
          false);
    }
    if (buckets != null && stored.get().keys.template().isPresent()) {
      throw badOptions(
          "Table %s has %s; leave out %s",
          table.getTableName(), stored.get().keys, Argument.BUCKETS);
    }
    if (buckets != null && buckets != stored.get().keys.buckets()) {
      throw badOptions(
          "Table %s has %d buckets, not %d; leave out %s, or use another table",
          table.getTableName(), stored.get().keys.buckets(), buckets, Argument.BUCKETS);
    }
    return stored.get();
  }

  /**
   * Returns what tells this table from an earlier one of its name; without a layout, only the name.
   */
  public static String idOf(TableDescriptor table) {
    return storedIn(table)
        .map(TableLayout::tableId)
        .orElse("table:" + table.getTableName().getNameAsString());
  }

  /** Returns how keys are made. */
  public KeyLayout keys() {
    return keys;
  }

  /** Returns how columns are stored. */
  public CellFormat cells() {
    return cells;
  }

  /** Returns the stored format: the lowest one whose readers read this table rightly. */
  public int version() {
    return Math.max(keys.format().version(), cells.version());
  }

  /** Returns the table's id. */
  public String tableId() {
    return tableId;
  }

  /** Returns whether the table holds this layout, or the ledger does for it. */
  public boolean isStored() {
    return home != Home.NOWHERE;
  }

  /** Returns whether the ledger holds it, as the table is another program's. */
  public boolean isOfAnothers() {
    return home == Home.LEDGER;
  }

  /** Returns this layout with other keys. */
  public TableLayout withKeys(KeyLayout other) {
    return new TableLayout(other, cells, tableId, home, takesFolders);
  }

  /** Returns whether these are the id columns, in any letter case. */
  public boolean hasIdColumns(List<String> columns) {
    return String.join("\n", columns).equalsIgnoreCase(String.join("\n", keys.idColumns()));
  }

  /** Returns this layout with other id columns. */
  public TableLayout withIdColumns(List<String> columns) {
    return withKeys(new KeyLayout(keys.format(), keys.buckets(), columns));
  }

  /** Returns this layout with the types of some columns changed. */
  public TableLayout withTypes(Map<String, ValueType> changes) {
    return new TableLayout(
        keys, cells.withTypes(cells.types().with(changes)), tableId, home, takesFolders);
  }

  /**
   * For a reader who is not shown the descriptor: returns this layout in the order that a key is
   * in.
   */
  public TableLayout orderedAs(byte[] key) {
    KeyLayout idFirst = new KeyLayout(KeyFormat.ID_FIRST, keys.buckets(), keys.idColumns());
    return idFirst.format().timeOf(key).isPresent() && idFirst.isWellPlaced(key)
        ? withKeys(idFirst)
        : this;
  }

  /**
   * Returns whether a load takes every name=value folder for a column. Release 0.1's tables do not.
   */
  public boolean takesFolders() {
    return takesFolders;
  }

  /** Returns a copy of the descriptor that holds this layout. */
  public TableDescriptor storeIn(TableDescriptor table) {
    if (!isStored()) {
      return table;
    }
    String ids =
        keys.idColumns().stream().map(id -> URLEncoder.encode(id, UTF_8)).collect(joining(","));
    return TableDescriptorBuilder.newBuilder(table)
        .setValue(FORMAT_KEY, Integer.toString(version()))
        .setValue(BUCKETS_KEY, Integer.toString(keys.buckets()))
        .setValue(ORDER_KEY, keys.format().groupsIds() ? keys.format().name() : null)
        .setValue(ID_COLUMNS_KEY, ids.isEmpty() ? null : ids)
        .setValue(CELLS_KEY, cells.name().equals(CellFormat.COLUMNS.name()) ? null : cells.name())
        .setValue(TYPES_KEY, cells.types().typed().isEmpty() ? null : cells.types().toString())
        .setValue(FOLDERS_KEY, takesFolders ? "columns" : null)
        .setValue(TABLE_ID_KEY, tableId)
        .setValue(TEMPLATE_KEY, keys.template().map(KeyTemplate::toString).orElse(null))
        .setValue(ZONE_KEY, keys.template().map(template -> template.zone().getId()).orElse(null))
        .setValue(RememberedLayout.MARK, isOfAnothers() ? "true" : null)
        .build();
  }

  /** Refuses a stated layout if a sample of the table's keys was salted in another way. */
  public void requireOwnSalts(Scans table, TableName name) throws IOException {
    if (isStored() || keys.template().isPresent()) {
      return;
    }
    for (int salt = 0; salt < KeyLayout.MAX_BUCKETS; salt++) {
      Scan scan =
          KeyRange.ofBucket(salt)
              .scan()
              .setFilter(TableAdmin.keysOnly())
              .setLimit(SAMPLED_ROWS_PER_SALT);
      try (ResultScanner rows = table.open(scan)) {
        for (Result row = rows.next(); row != null; row = rows.next()) {
          if (!keys.isWellPlaced(row.getRow())) {
            throw badOptions(
                "Table %s holds keys such as %s whose salt is not Saltload's for %d buckets, so a"
                    + " load would double rows and a get would miss them. Check %s; scan"
                    + " and verify still work",
                name,
                Printable.quote(ByteText.print(row.getRow())),
                keys.buckets(),
                Argument.BUCKETS);
          }
        }
      }
    }
  }

  /**
   * Returns a key of another shape than this layout's, if one starts the table, a bucket or the gap
   * after one.
   */
  public Optional<byte[]> foreignKeyIn(Scans table) throws IOException {
    List<byte[]> starts = new ArrayList<>(List.of(new byte[0]));
    for (int salt = 0; salt < KeyLayout.MAX_BUCKETS; salt++) {
      starts.addAll(List.of(KeyLayout.bucketStart(salt), KeyLayout.bucketEnd(salt)));
    }
    byte[] seen = null;
    for (byte[] start : starts) {
      if (seen == null || Arrays.compareUnsigned(seen, start) < 0) {
        try (ResultScanner rows =
            table.open(
                new Scan().withStartRow(start).setFilter(TableAdmin.keysOnly()).setLimit(1))) {
          Result row = rows.next();
          if (row == null) {
            break;
          }
          seen = row.getRow();
        }
        if (keys.format().timeOf(seen).isEmpty()) {
          return Optional.of(seen);
        }
      }
    }
    return Optional.empty();
  }

  static boolean hasLayout(TableDescriptor table) {
    return table.getValue(FORMAT_KEY) != null;
  }
}

package io.saltload.load;

import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.job.Json;
import io.saltload.key.TimeWindow;
import io.saltload.table.SplitPlan;
import io.saltload.table.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The loads of one table, kept in a small table in its namespace. There are no locks: every change
 * is a compare-and-set on the record, and drivers that race write the same cells.
 *
 * <p>Rows are {@code TABLE_ID} for the last timestamp, and {@code TABLE_ID/NAME/GENERATION} for a
 * load, where each --force starts a generation.
 */
final class Ledger {
  static final String TABLE = "saltload_ledger";
  private static final String FORMAT_KEY = "saltload.ledger.format";
  private static final byte[] FAMILY = {'l'};
  private static final byte[] CLOCK = {'t'};
  private static final byte[] RECORD = {'r'};
  private static final byte[] DETAIL = {'d'};
  private static final int NAME_DIGITS = 16;

  private final Connection connection;
  private final TableName name;
  private final String tableId;

  Ledger(Connection connection, TableName target, String tableId) {
    this.connection = connection;
    this.tableId = tableId;
    name = TableName.valueOf(target.getNamespaceAsString(), TABLE);
    if (name.equals(target)) {
      throw badOptions(
          "%s is where Saltload keeps its own records; choose another --table", target);
    }
  }

  /** A record as it was read, which is what a change to it is checked against. */
  static final class Entry {
    private final byte[] row;
    private final byte[] stored;
    final LoadRecord record;
    private final byte @Nullable [] detail;

    private Entry(Result result) {
      row = result.getRow();
      stored = result.getValue(FAMILY, RECORD);
      record = parse(stored);
      detail = result.getValue(FAMILY, DETAIL);
    }

    /** Returns the build's details, which a load has from the state BUILT on. */
    LoadRecord.Detail detail() {
      return Json.read(new String(requireNonNull(detail), UTF_8), LoadRecord.Detail.class);
    }

    private int generation() {
      return Integer.parseInt(new String(row, UTF_8).replaceFirst(".*/", ""));
    }
  }

  private static LoadRecord parse(byte[] stored) {
    LoadRecord record = Json.read(new String(stored, UTF_8), LoadRecord.class);
    if (record.format != LoadRecord.FORMAT) {
      throw badOptions(
          "The ledger has a record in format %d, but this release knows only format %d; upgrade"
              + " Saltload",
          record.format, LoadRecord.FORMAT);
    }
    return record;
  }

  /** Returns the latest generation of the load with this name, or else with this hash. */
  Optional<Entry> latest(@Nullable String givenName, String hash) throws IOException {
    return generations(nameOf(givenName, hash)).stream().reduce((earlier, later) -> later);
  }

  /** Returns the load that reported this id. */
  Optional<Entry> byId(String id) throws IOException {
    return generations(id.replaceFirst("~\\d+$", "")).stream()
        .filter(entry -> entry.record.id.equals(id))
        .reduce((earlier, later) -> later);
  }

  private List<Entry> generations(String loadName) throws IOException {
    return read(
        new Scan().setStartStopRowForPrefixScan(Bytes.toBytes(tableId + "/" + loadName + "/")),
        Entry::new);
  }

  /** Returns all loads of the table, oldest first. */
  List<LoadRecord> all() throws IOException {
    List<LoadRecord> records =
        read(
            new Scan()
                .setStartStopRowForPrefixScan(Bytes.toBytes(tableId + "/"))
                .addColumn(FAMILY, RECORD),
            row -> parse(row.value()));
    records.sort(Comparator.comparingLong(record -> record.timestamp));
    return records;
  }

  /** Returns the windows in which corrections newer than a load have deleted older cells. */
  List<TimeWindow> replacedSince(long timestamp) throws IOException {
    List<TimeWindow> windows = new ArrayList<>();
    for (LoadRecord record : all()) {
      if (record.replaces != null
          && record.timestamp > timestamp
          && !record.state.isBefore(LoadRecord.State.REPLACING)) {
        windows.add(record.replaces);
      }
    }
    return windows;
  }

  private <T> List<T> read(Scan scan, Function<Result, T> parser) throws IOException {
    List<T> found = new ArrayList<>();
    if (Tables.find(connection, name).isPresent()) {
      try (Table table = connection.getTable(name);
          ResultScanner rows = table.getScanner(scan)) {
        for (Result row = rows.next(); row != null; row = rows.next()) {
          found.add(parser.apply(row));
        }
      }
    }
    return found;
  }

  /**
   * Saves a plan as the generation after {@code previous}, or adopts the one that another driver
   * saved.
   */
  Entry begin(@Nullable String givenName, LoadRecord plan, Optional<Entry> previous)
      throws IOException {
    if (Tables.find(connection, name).isEmpty()) {
      Tables.create(
          connection,
          TableDescriptorBuilder.newBuilder(name)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
              .setValue(FORMAT_KEY, Integer.toString(LoadRecord.FORMAT))
              .build(),
          SplitPlan.of(List.of()));
    }
    int generation = previous.map(Entry::generation).orElse(0) + 1;
    String loadName = nameOf(givenName, plan.hash);
    plan.id = givenName != null || generation == 1 ? loadName : loadName + "~" + generation;
    byte[] row =
        Bytes.toBytes(String.format(Locale.ROOT, "%s/%s/%06d", tableId, loadName, generation));
    try (Table table = connection.getTable(name)) {
      plan.timestamp = nextTimestamp(table);
      table.checkAndMutate(
          CheckAndMutate.newBuilder(row)
              .ifNotExists(FAMILY, RECORD)
              .build(new Put(row).addColumn(FAMILY, RECORD, encode(plan))));
      return new Entry(table.get(new Get(row)));
    }
  }

  /** Returns the time now, or just above the last load's if this clock is behind. */
  private long nextTimestamp(Table table) throws IOException {
    byte[] row = Bytes.toBytes(tableId);
    while (true) {
      byte[] last = table.get(new Get(row)).getValue(FAMILY, CLOCK);
      long next = Math.max(System.currentTimeMillis(), last == null ? 0 : Bytes.toLong(last) + 1);
      CheckAndMutate.Builder check = CheckAndMutate.newBuilder(row);
      check = last == null ? check.ifNotExists(FAMILY, CLOCK) : check.ifEquals(FAMILY, CLOCK, last);
      if (table
          .checkAndMutate(check.build(new Put(row).addColumn(FAMILY, CLOCK, Bytes.toBytes(next))))
          .isSuccess()) {
        return next;
      }
    }
  }

  Entry reread(Entry entry) throws IOException {
    try (Table table = connection.getTable(name)) {
      return new Entry(table.get(new Get(entry.row)));
    }
  }

  /** Changes a record, unless another driver has since it was read. Returns whether it did. */
  boolean tryAdvance(
      Entry entry,
      LoadRecord.State state,
      Consumer<LoadRecord> change,
      LoadRecord.@Nullable Detail detail)
      throws IOException {
    LoadRecord next = parse(entry.stored);
    change.accept(next);
    next.state = state;
    Put put = new Put(entry.row).addColumn(FAMILY, RECORD, encode(next));
    if (detail != null) {
      put.addColumn(FAMILY, DETAIL, encode(detail));
    }
    try (Table table = connection.getTable(name)) {
      return table
          .checkAndMutate(
              CheckAndMutate.newBuilder(entry.row)
                  .ifEquals(FAMILY, RECORD, entry.stored)
                  .build(put))
          .isSuccess();
    }
  }

  /**
   * Brings a record to a state, unless it is there or beyond already, and returns it as it then is.
   */
  Entry advance(
      Entry entry,
      LoadRecord.State state,
      Consumer<LoadRecord> change,
      LoadRecord.@Nullable Detail detail)
      throws IOException {
    Entry current = entry;
    while (current.record.state.isBefore(state)) {
      tryAdvance(current, state, change, detail);
      current = reread(current);
    }
    return current;
  }

  private static String nameOf(@Nullable String givenName, String hash) {
    return givenName != null ? givenName : hash.substring(0, NAME_DIGITS);
  }

  private static byte[] encode(Object value) {
    return Json.write(value).getBytes(UTF_8);
  }
}

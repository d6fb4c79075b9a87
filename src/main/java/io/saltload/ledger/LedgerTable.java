package io.saltload.ledger;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import io.saltload.internal.layout.RememberedLayout;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Cluster;
import io.saltload.job.Json;
import io.saltload.job.TableStore;
import io.saltload.ledger.legacy.OldRecords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The small table that holds the records of all the tables in a namespace. */
final class LedgerTable {
  static final byte[] FAMILY = {'l'};
  static final byte[] RECORD = {'r'};
  static final byte[] DETAIL = {'d'};
  static final byte[] SHAPE = {'c'};
  private static final byte[] LAST_TIMESTAMP = {'t'};
  private static final byte[] TICKS = {'n'};

  private final TableStore table;
  private volatile boolean seen;

  LedgerTable(Cluster cluster, TableName target) {
    table = cluster.table(RememberedLayout.ledgerOf(target));
    if (table.name().equals(target)) {
      throw badOptions(
          "%s is where Saltload keeps its own records; choose another --table", target);
    }
  }

  private boolean exists() throws IOException {
    if (!seen && table.find().isPresent()) {
      seen = true;
    }
    return seen;
  }

  void create() throws IOException {
    if (!exists()) {
      table.create(
          TableDescriptorBuilder.newBuilder(table.name())
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
              .build(),
          SplitPlan.of(List.of()));
    }
  }

  static Scan recordsUnder(String prefix) {
    return cellsUnder(prefix, RECORD);
  }

  static Scan cellsUnder(String prefix, byte[] column) {
    byte[] start = Bytes.toBytes(prefix);
    byte[] stop = start.length == 0 ? start : Bytes.unsignedCopyAndIncrement(start);
    return new Scan().withStartRow(start).withStopRow(stop).addColumn(FAMILY, column);
  }

  List<Result> scan(Scan scan) throws IOException {
    List<Result> found = new ArrayList<>();
    if (exists()) {
      try (ResultScanner rows = table.open(scan)) {
        for (Result row = rows.next(); row != null; row = rows.next()) {
          found.add(row);
        }
      }
    }
    return found;
  }

  List<WriteRecord> records(String prefix) throws IOException {
    List<WriteRecord> records = new ArrayList<>();
    for (Result row : scan(recordsUnder(prefix))) {
      records.add(decode(row));
    }
    return records;
  }

  WriteRecord record(byte[] row) throws IOException {
    return decode(get(row, RECORD));
  }

  WriteRecord decode(Result row) throws IOException {
    byte[] stored = row.getValue(FAMILY, RECORD);
    JsonObject json = Json.read(Bytes.toString(stored), JsonObject.class);
    int format = json.get("format").getAsInt();
    if (format > WriteRecord.FORMAT) {
      throw badOptions(
          "The ledger has a record in format %d, but this release knows only up to format %d;"
              + " upgrade Saltload",
          format, WriteRecord.FORMAT);
    }
    if (format < WriteRecord.FORMAT) {
      OldRecords.upgrade(json, () -> cell(row.getRow(), DETAIL, JsonObject.class));
    }
    WriteRecord record = Json.read(json, WriteRecord.class);
    record.format = WriteRecord.FORMAT;
    record.row = row.getRow();
    record.stored = stored;
    return record;
  }

  <T> Optional<T> cell(byte[] row, byte[] column, Class<T> type) throws IOException {
    return Optional.ofNullable(get(row, column).getValue(FAMILY, column))
        .map(json -> Json.read(Bytes.toString(json), type));
  }

  static Put withCell(Put put, byte[] column, Object value) {
    return put.addColumn(FAMILY, column, Bytes.toBytes(Json.write(value)));
  }

  private Result get(byte[] row, byte[] column) throws IOException {
    return table.get(List.of(new Get(row).addColumn(FAMILY, column))).get(0);
  }

  /** Returns a result for each row, empty if it is not there. */
  List<Result> get(List<byte[]> rows) throws IOException {
    return exists()
        ? table.get(rows.stream().map(Get::new).collect(toList()))
        : Collections.nCopies(rows.size(), Result.EMPTY_RESULT);
  }

  void put(List<Put> puts) throws IOException {
    create();
    table.send(puts);
  }

  /**
   * Writes if a column still holds what was read from it, null for nothing. Returns whether it did.
   */
  boolean putIf(byte[] column, byte @Nullable [] expected, Put put) throws IOException {
    return table.putIf(FAMILY, column, expected, put);
  }

  /** Returns HBase's time: the region server stamps the cell that an increment gives back. */
  long now(String tableId) throws IOException {
    create();
    return table
        .increment(new Increment(Bytes.toBytes(tableId)).addColumn(FAMILY, TICKS, 1))
        .getColumnLatestCell(FAMILY, TICKS)
        .getTimestamp();
  }

  /** Returns a timestamp above HBase's time, and above all that the table's writes have had. */
  long nextTimestamp(String tableId) throws IOException {
    byte[] row = Bytes.toBytes(tableId);
    while (true) {
      byte[] last = get(row, LAST_TIMESTAMP).getValue(FAMILY, LAST_TIMESTAMP);
      long next = 1 + Math.max(now(tableId), last == null ? 0 : Bytes.toLong(last));
      if (putIf(
          LAST_TIMESTAMP,
          last,
          new Put(row).addColumn(FAMILY, LAST_TIMESTAMP, Bytes.toBytes(next)))) {
        return next;
      }
    }
  }
}

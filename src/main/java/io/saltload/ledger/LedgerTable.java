package io.saltload.ledger;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.TableAdmin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The small HBase table that holds the records of all the tables in a namespace. */
final class LedgerTable {
  static final byte[] FAMILY = {'l'};
  static final byte[] RECORD = {'r'};
  static final byte[] DETAIL = {'d'};
  static final byte[] SHAPE = {'c'};
  private static final int ROWS_PER_CALL = 1000;
  private static final byte[] LAST_TIMESTAMP = {'t'};
  private static final byte[] TICKS = {'n'};
  private static final String NAME = "saltload_ledger";
  private static final String FORMAT_KEY = "saltload.ledger.format";

  private final Connection connection;
  private final TableName name;
  private volatile boolean seen;

  LedgerTable(Connection connection, TableName target) {
    this.connection = connection;
    name = TableName.valueOf(target.getNamespaceAsString(), NAME);
    if (name.equals(target)) {
      throw badOptions(
          "%s is where Saltload keeps its own records; choose another --table", target);
    }
  }

  private boolean exists() throws IOException {
    if (!seen && TableAdmin.find(connection, name).isPresent()) {
      seen = true;
    }
    return seen;
  }

  void create() throws IOException {
    if (!exists()) {
      TableAdmin.create(
          connection,
          TableDescriptorBuilder.newBuilder(name)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
              .setValue(FORMAT_KEY, Integer.toString(RecordCodec.FORMAT))
              .build(),
          new byte[0][]);
    }
  }

  static Scan rowsUnder(String prefix) {
    return new Scan().setStartStopRowForPrefixScan(Bytes.toBytes(prefix + "/"));
  }

  List<Result> scan(Scan scan) throws IOException {
    List<Result> found = new ArrayList<>();
    if (exists()) {
      try (Table table = connection.getTable(name);
          ResultScanner rows = table.getScanner(scan)) {
        for (Result row = rows.next(); row != null; row = rows.next()) {
          found.add(row);
        }
      }
    }
    return found;
  }

  Result get(byte[] row) throws IOException {
    try (Table table = connection.getTable(name)) {
      return table.get(new Get(row));
    }
  }

  /** Returns a result for each row, empty if it is not there. */
  List<Result> get(List<byte[]> rows) throws IOException {
    if (!exists()) {
      return Collections.nCopies(rows.size(), Result.EMPTY_RESULT);
    }
    List<Result> found = new ArrayList<>();
    try (Table table = connection.getTable(name)) {
      while (found.size() < rows.size()) {
        Collections.addAll(
            found,
            table.get(
                rows
                    .subList(found.size(), Math.min(rows.size(), found.size() + ROWS_PER_CALL))
                    .stream()
                    .map(Get::new)
                    .collect(toList())));
      }
    }
    return found;
  }

  byte @Nullable [] get(byte[] row, byte[] column) throws IOException {
    try (Table table = connection.getTable(name)) {
      return table.get(new Get(row).addColumn(FAMILY, column)).getValue(FAMILY, column);
    }
  }

  void put(List<Put> puts) throws IOException {
    create();
    try (Table table = connection.getTable(name)) {
      for (int done = 0; done < puts.size(); done += ROWS_PER_CALL) {
        table.put(puts.subList(done, Math.min(puts.size(), done + ROWS_PER_CALL)));
      }
    }
  }

  /**
   * Writes if a column still holds what was read from it, null for nothing. Says whether it did.
   */
  boolean putIf(byte[] column, byte @Nullable [] expected, Put put) throws IOException {
    CheckAndMutate.Builder check = CheckAndMutate.newBuilder(put.getRow());
    check =
        expected == null
            ? check.ifNotExists(FAMILY, column)
            : check.ifEquals(FAMILY, column, expected);
    try (Table table = connection.getTable(name)) {
      return table.checkAndMutate(check.build(put)).isSuccess();
    }
  }

  /** Returns HBase's time: the region server stamps the cell that an increment gives back. */
  long now(String tableId) throws IOException {
    create();
    try (Table table = connection.getTable(name)) {
      return table
          .increment(new Increment(Bytes.toBytes(tableId)).addColumn(FAMILY, TICKS, 1))
          .getColumnLatestCell(FAMILY, TICKS)
          .getTimestamp();
    }
  }

  /** Returns a timestamp above HBase's time, and above all that the table's writes have had. */
  long nextTimestamp(String tableId) throws IOException {
    byte[] row = Bytes.toBytes(tableId);
    while (true) {
      byte[] last = get(row).getValue(FAMILY, LAST_TIMESTAMP);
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

package io.saltload.ledger;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;

/** Gives the loads of one command the same {@link Ledger} for a table. */
public final class Ledgers {
  private final Connection connection;
  private final Map<String, Ledger> opened = new ConcurrentHashMap<>();

  public Ledgers(Connection connection) {
    this.connection = connection;
  }

  public Ledger of(TableName table, String tableId) {
    return opened.computeIfAbsent(
        table + "/" + tableId, unused -> new Ledger(connection, table, tableId));
  }
}

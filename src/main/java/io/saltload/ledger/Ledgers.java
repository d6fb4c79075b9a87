package io.saltload.ledger;

import static java.util.stream.Collectors.toSet;

import io.saltload.job.Cluster;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;

/** Opens ledgers, and gives the writes of one command the same one for a table. */
public final class Ledgers {
  private final Cluster cluster;
  private final Map<String, Ledger> opened = new ConcurrentHashMap<>();

  public Ledgers(Cluster cluster) {
    this.cluster = cluster;
  }

  public Ledger of(TableName table, String tableId) {
    return opened.computeIfAbsent(
        table + "/" + tableId,
        unused -> new Ledger(new LedgerTable(cluster, table), table, tableId));
  }

  /**
   * Returns the ids of all the tables that have been written under a name, also those dropped
   * since.
   */
  public Set<String> tableIdsOf(TableName table) throws IOException {
    return new LedgerTable(cluster, table)
        .records("").stream()
            .filter(record -> table.getNameAsString().equals(record.table))
            .map(record -> Bytes.toString(record.row).split("/", 2)[0])
            .collect(toSet());
  }
}

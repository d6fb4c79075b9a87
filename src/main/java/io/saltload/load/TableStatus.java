package io.saltload.load;

import io.saltload.internal.TableAdmin;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadRecord;
import io.saltload.platform.Cluster;
import io.saltload.table.Regions;
import io.saltload.table.TableLayout;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** The status command: a table's layout and its loads. */
public final class TableStatus {
  public final TableDescriptor descriptor;
  public final @Nullable TableLayout layout;
  public final int regions;
  public final List<LoadRecord> loads;

  public TableStatus(Cluster cluster, TableName table) throws IOException {
    descriptor = TableAdmin.require(cluster.connection, table);
    layout = TableLayout.storedIn(descriptor).orElse(null);
    regions = Regions.of(cluster.connection, table).plan().regions();
    loads = new Ledger(cluster.connection, table, TableLayout.idOf(descriptor)).history().writes;
  }
}

package io.saltload.internal.client;

import io.saltload.internal.Futures;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.RememberedLayout;
import java.io.IOException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/**
 * A table's connection, reading threads and latest known descriptor. Safe to share between threads.
 */
final class OpenTable implements AutoCloseable {
  private static final int THREADS = 8;

  final Connection connection;
  final TableName name;
  final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          30,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Futures.daemons("saltload-scan"));
  private volatile TableDescriptor known;

  OpenTable(Connection connection, String name) throws IOException {
    this.connection = connection;
    this.name = TableAdmin.name(name);
    try {
      known = RememberedLayout.addTo(TableAdmin.require(connection, this.name), connection);
    } catch (AccessDeniedException mayStillRead) {
      known = TableDescriptorBuilder.newBuilder(this.name).build();
    }
    threads.allowCoreThreadTimeOut(true);
  }

  /** A real table has a family, so a descriptor with none stands for one that is not shown. */
  static boolean isHidden(TableDescriptor descriptor) {
    return descriptor.getColumnFamilyCount() == 0;
  }

  /** Returns the descriptor as it was last seen. */
  TableDescriptor known() {
    return known;
  }

  /** Returns the descriptor as it is now, which takes one call to HBase's master. */
  TableDescriptor current() throws IOException {
    if (isHidden(known)) {
      return known;
    }
    try (Admin admin = connection.getAdmin()) {
      TableDescriptor current = RememberedLayout.addTo(admin.getDescriptor(name), connection);
      known = current;
      return current;
    }
  }

  Result get(Get row) throws IOException {
    try (Table table = connection.getTable(name)) {
      return table.get(row);
    }
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}

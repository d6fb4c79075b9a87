package io.saltload.job;

import io.saltload.internal.Scans;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.RememberedLayout;
import io.saltload.internal.layout.SplitPlan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * One table, as far as jobs, writes and the ledger use it. Any call may fail after taking effect.
 * Safe to share between threads.
 */
public interface TableStore extends Scans {
  TableName name();

  /** Returns the descriptor once the table can be used, or nothing if there is no such table. */
  Optional<TableDescriptor> findAsStored() throws IOException;

  /** The same, with any layout that the ledger remembers for it. */
  default Optional<TableDescriptor> find() throws IOException {
    Optional<TableDescriptor> found = findAsStored();
    return found.isEmpty()
        ? found
        : Optional.of(
            RememberedLayout.addTo(found.get(), row -> ledger().get(List.of(row)).get(0)));
  }

  /** Returns the table of its namespace's ledgers, which need not exist. */
  TableStore ledger();

  /** Returns the descriptor of a table that must exist. */
  default TableDescriptor require() throws IOException {
    return find().orElseThrow(() -> TableAdmin.missing(name()));
  }

  /** Creates the table. Returns it, or the one that got there first. */
  TableDescriptor create(TableDescriptor table, SplitPlan splits) throws IOException;

  void alter(TableDescriptor table) throws IOException;

  /**
   * Stores the layout that a descriptor has: in the table, or in the ledger if that is another
   * program's.
   */
  default void storeLayout(TableDescriptor table) throws IOException {
    if (RememberedLayout.isIn(table)) {
      ledger().send(List.of(RememberedLayout.store(table)));
    } else {
      alter(table);
    }
  }

  Regions regions() throws IOException;

  /** Returns the host of the region that holds a key, if that can be found out at once. */
  default String[] hostsAt(byte[] key) {
    return new String[0];
  }

  /** Returns a result for each get, empty if there is no such row. */
  List<Result> get(List<Get> gets) throws IOException;

  /** Applies puts and deletes, in no particular order. */
  void send(List<? extends Mutation> changes) throws IOException;

  /**
   * Writes if a column of the row still holds what was read, null for nothing. Returns whether it
   * did.
   */
  boolean putIf(byte[] family, byte[] qualifier, byte @Nullable [] expected, Put put)
      throws IOException;

  /** Returns the counters as the server has stamped them. */
  Result increment(Increment increment) throws IOException;

  /** Returns how many files a family has in the region that holds a key. */
  int storeFiles(byte[] key, String family) throws IOException;

  /** Asks that region to compact those, and returns at once. */
  void compact(byte[] key, String family) throws IOException;

  /**
   * Hands over HFiles, each in a folder named for its family. Returns those that HBase says that it
   * took.
   */
  Set<Path> bulkLoad(List<Path> files) throws IOException;
}

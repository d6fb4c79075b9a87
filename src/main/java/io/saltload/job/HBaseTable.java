package io.saltload.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.saltload.internal.Futures;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.RememberedLayout;
import io.saltload.internal.layout.SplitPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ClusterConnection;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A table of a real HBase. */
final class HBaseTable implements TableStore {
  /** A region server warns of more than 5,000 rows in a call, and may refuse them. */
  private static final int ROWS_PER_CALL = 2000;

  private static final long BYTES_PER_CALL = 4 << 20;
  private static final String PATIENCE_KEY = "saltload.commit.timeout.seconds";
  private static final long DEFAULT_PATIENCE_SECONDS = 6 * 3600;

  private final Configuration base;
  private final Connection connection;
  private final TableName name;

  HBaseTable(Configuration conf, Connection connection, TableName name) {
    base = conf;
    this.connection = connection;
    this.name = name;
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public TableStore ledger() {
    return new HBaseTable(base, connection, RememberedLayout.ledgerOf(name));
  }

  @Override
  public Optional<TableDescriptor> findAsStored() throws IOException {
    return TableAdmin.find(connection, name);
  }

  @Override
  public TableDescriptor create(TableDescriptor table, SplitPlan splits) throws IOException {
    return TableAdmin.create(connection, table, splits.keys());
  }

  @Override
  public void alter(TableDescriptor table) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.modifyTable(table);
    }
  }

  @Override
  public Regions regions() throws IOException {
    return Regions.of(connection, name);
  }

  @Override
  public String[] hostsAt(byte[] key) {
    try (RegionLocator locator = connection.getRegionLocator(name)) {
      return new String[] {locator.getRegionLocation(key).getHostname()};
    } catch (IOException | RuntimeException notThereYet) {
      return new String[0];
    }
  }

  @Override
  public ResultScanner open(Scan scan) throws IOException {
    // A scanner outlives its table, which only borrows the connection's threads.
    try (Table table = connection.getTable(name)) {
      return table.getScanner(scan);
    }
  }

  /** Servers bound the bytes of each answer themselves, and the client asks again for the rest. */
  @Override
  public List<Result> get(List<Get> gets) throws IOException {
    List<Result> results = new ArrayList<>();
    try (Table table = connection.getTable(name)) {
      for (int start = 0; start < gets.size(); start += ROWS_PER_CALL) {
        int end = Math.min(gets.size(), start + ROWS_PER_CALL);
        Collections.addAll(results, table.get(gets.subList(start, end)));
      }
    }
    return results;
  }

  @Override
  public void send(List<? extends Mutation> changes) throws IOException {
    try (Table table = connection.getTable(name)) {
      for (int start = 0; start < changes.size(); ) {
        int end = endOfCall(changes, start);
        table.batch(changes.subList(start, end), new Object[end - start]);
        start = end;
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  /** A call has at least one change, however large. */
  private static int endOfCall(List<? extends Mutation> changes, int start) {
    long bytes = changes.get(start).heapSize();
    int end = start + 1;
    for (; end < changes.size() && end - start < ROWS_PER_CALL; end++) {
      bytes += changes.get(end).heapSize();
      if (bytes > BYTES_PER_CALL) {
        break;
      }
    }
    return end;
  }

  @Override
  public boolean putIf(byte[] family, byte[] qualifier, byte @Nullable [] expected, Put put)
      throws IOException {
    CheckAndMutate.Builder row = CheckAndMutate.newBuilder(put.getRow());
    CheckAndMutate.Builder check =
        expected == null
            ? row.ifNotExists(family, qualifier)
            : row.ifEquals(family, qualifier, expected);
    try (Table table = connection.getTable(name)) {
      return table.checkAndMutate(check.build(put)).isSuccess();
    }
  }

  @Override
  public Result increment(Increment increment) throws IOException {
    try (Table table = connection.getTable(name)) {
      return table.increment(increment);
    }
  }

  /**
   * A region's metrics count only all its families together, so this asks its server for the list.
   */
  @Override
  public int storeFiles(byte[] key, String family) throws IOException {
    for (int tries = 1; ; tries++) {
      try (RegionLocator locator = connection.getRegionLocator(name)) {
        HRegionLocation region = locator.getRegionLocation(key, tries > 1);
        return ProtobufUtil.getStoreFiles(
                ((ClusterConnection) connection).getAdmin(region.getServerName()),
                region.getRegion().getRegionName(),
                family.getBytes(UTF_8))
            .size();
      } catch (IOException regionMayHaveMoved) {
        if (tries == 2) {
          // The bulk loader waits for a region that is on the move, and one that has just opened
          // compacts.
          LoggerFactory.getLogger(HBaseTable.class)
              .warn("Cannot count the store files", regionMayHaveMoved);
          return 0;
        }
      }
    }
  }

  @Override
  public void compact(byte[] key, String family) throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(name);
        Admin admin = connection.getAdmin()) {
      admin.compactRegion(
          locator.getRegionLocation(key).getRegion().getRegionName(), family.getBytes(UTF_8));
    } catch (IOException refusedOrMoved) {
      LoggerFactory.getLogger(HBaseTable.class)
          .warn("Cannot ask for a compaction, which HBase starts itself in time", refusedOrMoved);
    }
  }

  @Override
  public Set<Path> bulkLoad(List<Path> files) throws IOException {
    Configuration conf = new Configuration(base);
    // After a merge, or with many reducers for one region, the stock limit of 32 would refuse a
    // good build.
    conf.setInt(BulkLoadHFiles.MAX_FILES_PER_REGION_PER_FAMILY, Integer.MAX_VALUE);
    // A server that copies a file answers late, and the call would be sent again beside the copy.
    int patience =
        (int)
            Math.min(
                Integer.MAX_VALUE, 1000 * conf.getLong(PATIENCE_KEY, DEFAULT_PATIENCE_SECONDS));
    conf.setInt(HConstants.HBASE_RPC_TIMEOUT_KEY, patience);
    conf.setInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, patience);
    // The calls wait on region servers, not on this machine's cores.
    Settings.prefer(conf, "hbase.loadincremental.threads.max", 32);
    Map<byte[], List<Path>> byFamily = new TreeMap<>(Arrays::compareUnsigned);
    files.forEach(
        file ->
            byFamily
                .computeIfAbsent(
                    file.getParent().getName().getBytes(UTF_8), family -> new ArrayList<>())
                .add(file));
    try {
      // With a map, unlike a folder, a table that has vanished is an error and is not created.
      return BulkLoadHFiles.create(conf).bulkLoad(name, byFamily).keySet().stream()
          .map(item -> item.getFilePath())
          .collect(toSet());
    } catch (IOException e) {
      throw new IOException(
          "HBase did not take the HFiles in "
              + shown(files.get(0).getParent().getParent())
              + ", which its region servers must be able to read and move",
          e);
    }
  }

  private static String shown(Path folder) {
    return "file".equals(folder.toUri().getScheme()) ? folder.toUri().getPath() : folder.toString();
  }
}

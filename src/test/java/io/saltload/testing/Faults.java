package io.saltload.testing;

import io.saltload.internal.Futures;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;

/** Makes a table's regions fail an operation, once it has succeeded some number of times. */
public final class Faults implements RegionCoprocessor, RegionObserver {
  public enum Operation {
    BULK_LOAD,
    DELETE,
    SCAN
  }

  private static final Map<String, AtomicInteger> SUCCESSES_LEFT = new ConcurrentHashMap<>();

  public static void failAfter(String table, Operation operation, int successes) {
    SUCCESSES_LEFT.put(table + operation, new AtomicInteger(successes));
  }

  public static void mend(String table) {
    Arrays.stream(Operation.values())
        .forEach(operation -> SUCCESSES_LEFT.remove(table + operation));
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context,
      List<org.apache.hadoop.hbase.util.Pair<byte[], String>> files)
      throws IOException {
    // Regions commit at once, and the first failure cancels the rest. So the first region gets a
    // head start.
    RegionInfo region = context.getEnvironment().getRegionInfo();
    if (region.getStartKey().length > 0
        && SUCCESSES_LEFT.containsKey(region.getTable().getNameAsString() + Operation.BULK_LOAD)) {
      Futures.sleep(1000);
      check(context, Operation.BULK_LOAD);
    }
  }

  @Override
  public void preDelete(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Delete delete,
      org.apache.hadoop.hbase.wal.WALEdit edit)
      throws IOException {
    check(context, Operation.DELETE);
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    check(context, Operation.SCAN);
  }

  private static void check(
      ObserverContext<RegionCoprocessorEnvironment> context, Operation operation)
      throws IOException {
    AtomicInteger left =
        SUCCESSES_LEFT.get(
            context.getEnvironment().getRegionInfo().getTable().getNameAsString() + operation);
    if (left != null && left.getAndDecrement() <= 0) {
      throw new DoNotRetryIOException("Injected failure of " + operation);
    }
  }
}

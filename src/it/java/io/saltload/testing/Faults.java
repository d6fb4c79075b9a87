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
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;

/**
 * Makes a table's regions slow, or fail an operation once it has succeeded some number of times.
 */
public final class Faults implements RegionCoprocessor, RegionObserver {
  public enum Operation {
    BULK_LOAD,
    CHECK_AND_MUTATE,
    DELETE,
    SCAN
  }

  private static final Map<String, AtomicInteger> SUCCESSES_LEFT = new ConcurrentHashMap<>();

  private static final Map<String, Integer> BULK_LOAD_MILLIS = new ConcurrentHashMap<>();
  private static final Map<String, AtomicInteger> BULK_LOADS = new ConcurrentHashMap<>();
  private static final Map<String, Integer> CELL_MILLIS = new ConcurrentHashMap<>();

  /** Returns the count of the calls that arrive from now on. */
  public static AtomicInteger delayBulkLoads(String table, int millis) {
    BULK_LOAD_MILLIS.put(table, millis);
    return BULK_LOADS.computeIfAbsent(table, unused -> new AtomicInteger());
  }

  /** Makes scans dwell on every cell, also on those that they pass over. */
  public static void delayCells(String table, int millis) {
    CELL_MILLIS.put(table, millis);
  }

  public static void failAfter(String table, Operation operation, int successes) {
    SUCCESSES_LEFT.put(table + operation, new AtomicInteger(successes));
  }

  public static void mend(String table) {
    CELL_MILLIS.remove(table);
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
    RegionInfo region = context.getEnvironment().getRegionInfo();
    String table = region.getTable().getNameAsString();
    if (BULK_LOAD_MILLIS.containsKey(table)) {
      BULK_LOADS.get(table).incrementAndGet();
      Futures.sleep(BULK_LOAD_MILLIS.get(table));
    }
    // Regions commit at once, and the first failure cancels the rest. So the first region gets a
    // head start.
    if (region.getStartKey().length > 0
        && SUCCESSES_LEFT.containsKey(table + Operation.BULK_LOAD)) {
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
  public CheckAndMutateResult preCheckAndMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      CheckAndMutate change,
      CheckAndMutateResult result)
      throws IOException {
    check(context, Operation.CHECK_AND_MUTATE);
    return result;
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    check(context, Operation.SCAN);
    Integer millis =
        CELL_MILLIS.get(context.getEnvironment().getRegionInfo().getTable().getNameAsString());
    if (millis != null && !scan.hasFilter()) {
      scan.setFilter(
          new org.apache.hadoop.hbase.filter.FilterBase() {
            @Override
            public boolean filterAllRemaining() throws IOException {
              Futures.sleep(millis);
              return false;
            }
          });
    }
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

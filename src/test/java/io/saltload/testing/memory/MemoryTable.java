package io.saltload.testing.memory;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.RememberedLayout;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.HFileCells;
import io.saltload.job.TableStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A table that behaves as HBase's does between flushes. Hidden cells and markers stay until {@link
 * #majorCompact}. Threads take turns on the cluster's one lock.
 */
public final class MemoryTable implements TableStore {
  private final MemoryCluster cluster;
  private final Effects effects;
  private final TableName name;

  /** By key, then by family. */
  private final NavigableMap<byte[], Map<byte[], MemoryRow>> rows =
      new TreeMap<>(Bytes.BYTES_COMPARATOR);

  private final Set<byte[]> boundaries = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private volatile @Nullable TableDescriptor descriptor;

  MemoryTable(MemoryCluster cluster, TableName name) {
    this.cluster = cluster;
    this.name = name;
    effects = cluster.effects;
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public TableStore ledger() {
    return cluster.table(RememberedLayout.ledgerOf(name()));
  }

  @Override
  public Optional<TableDescriptor> findAsStored() {
    return Optional.ofNullable(descriptor);
  }

  @Override
  public TableDescriptor create(TableDescriptor table, SplitPlan splits) throws IOException {
    return effects.call(
        "create " + name,
        () -> {
          if (descriptor == null) {
            descriptor = table;
            Collections.addAll(boundaries, splits.keys());
          }
          return descriptor();
        });
  }

  /** A family that is left out loses its cells. */
  @Override
  public void alter(TableDescriptor table) throws IOException {
    effects.run(
        "alter " + name,
        () -> {
          descriptor();
          descriptor = table;
          rows.values()
              .forEach(row -> row.keySet().removeIf(family -> !table.hasColumnFamily(family)));
        });
  }

  @Override
  public Regions regions() throws IOException {
    synchronized (effects) {
      descriptor();
      return Regions.planned(SplitPlan.of(new ArrayList<>(boundaries)));
    }
  }

  @Override
  public ResultScanner open(Scan scan) throws IOException {
    return new MemoryScanner(this, scan);
  }

  @Override
  public List<Result> get(List<Get> gets) throws IOException {
    List<Result> results = new ArrayList<>();
    for (Get get : gets) {
      Result row = new MemoryScanner(this, new Scan(get)).next();
      results.add(
          get.isCheckExistenceOnly()
              ? Result.create(List.<Cell>of(), row != null)
              : Objects.requireNonNullElse(row, Result.EMPTY_RESULT));
    }
    return results;
  }

  @Override
  public void send(List<? extends Mutation> changes) throws IOException {
    for (Mutation change : changes) {
      if (change instanceof Delete) {
        effects.run(describe("delete", change), () -> delete((Delete) change));
      } else {
        effects.run(describe("put", change), () -> put((Put) change));
      }
    }
  }

  @Override
  public boolean putIf(byte[] family, byte[] qualifier, byte @Nullable [] expected, Put put)
      throws IOException {
    return effects.call(
        describe("putIf", put),
        () -> {
          // HBase takes an empty value for none.
          byte[] found =
              newest(put.getRow(), family, qualifier).map(CellUtil::cloneValue).orElse(new byte[0]);
          boolean holds = Arrays.equals(found, expected == null ? new byte[0] : expected);
          if (holds) {
            put(put);
          }
          return holds;
        });
  }

  @Override
  public Result increment(Increment increment) throws IOException {
    return effects.call(describe("increment", increment), () -> add(increment));
  }

  /** Its cells lie in no file. */
  @Override
  public int storeFiles(byte[] key, String family) {
    return 0;
  }

  @Override
  public void compact(byte[] key, String family) {}

  /**
   * A file that spans regions stays where it is and is not named, as HBase takes copies of its
   * halves.
   */
  @Override
  public Set<Path> bulkLoad(List<Path> files) throws IOException {
    requireFamilies(
        files.stream().map(file -> Bytes.toBytes(file.getParent().getName())).collect(toList()));
    Set<Path> taken = new HashSet<>();
    for (Path file : files) {
      if (effects.call("bulkLoad " + name + " " + file.toUri().getPath(), () -> take(file))) {
        taken.add(file);
      }
    }
    return taken;
  }

  /** Removes all cells and markers, and keeps the descriptor and the regions. */
  public void truncate() {
    synchronized (effects) {
      rows.clear();
    }
  }

  public void drop() {
    synchronized (effects) {
      rows.clear();
      boundaries.clear();
      descriptor = null;
    }
  }

  /** Removes all markers, and all cells that are deleted, expired or surplus versions. */
  public void majorCompact() throws IOException {
    synchronized (effects) {
      TableDescriptor table = descriptor();
      rows.values()
          .forEach(
              row ->
                  row.forEach(
                      (family, cells) ->
                          cells.compact(table.getColumnFamily(family), cluster.now())));
    }
  }

  public void split(byte[] key) {
    synchronized (effects) {
      boundaries.add(key.clone());
    }
  }

  TableDescriptor descriptor() throws TableNotFoundException {
    return findAsStored().orElseThrow(() -> new TableNotFoundException(name));
  }

  void requireFamilies(Collection<byte[]> families) throws IOException {
    TableDescriptor table = descriptor();
    for (byte[] family : families) {
      if (!table.hasColumnFamily(family)) {
        throw new NoSuchColumnFamilyException(
            "Column family " + Bytes.toStringBinary(family) + " does not exist in table " + name);
      }
    }
  }

  /** Returns the next stored key in a scan's direction. The empty key stands for either end. */
  byte @Nullable [] keyFrom(byte[] key, boolean inclusive, boolean reversed) {
    synchronized (effects) {
      NavigableMap<byte[], ?> ordered = reversed ? rows.descendingMap() : rows;
      Map.Entry<byte[], ?> next =
          (key.length == 0 ? ordered : ordered.tailMap(key, inclusive)).firstEntry();
      return next == null ? null : next.getKey();
    }
  }

  List<Cell> cells(byte[] key, ColumnFamilyDescriptor family, TimeRange range, boolean raw) {
    synchronized (effects) {
      MemoryRow row = rows.containsKey(key) ? rows.get(key).get(family.getName()) : null;
      if (row == null) {
        return List.of();
      }
      return raw ? row.raw(range, cluster.now()) : row.visible(family, range, cluster.now());
    }
  }

  private void put(Put put) throws IOException {
    if (put.isEmpty()) {
      throw new IllegalArgumentException("No columns to insert");
    }
    requireFamilies(put.getFamilyCellMap().keySet());
    long now = cluster.tick();
    cellsOf(put).forEach(cell -> store(stamped(cell, now), put.getTTL()));
  }

  private void delete(Delete delete) throws IOException {
    requireFamilies(delete.getFamilyCellMap().keySet());
    List<Cell> markers = cellsOf(delete);
    if (markers.isEmpty()) {
      for (byte[] family : descriptor().getColumnFamilyNames()) {
        markers.add(
            new KeyValue(
                delete.getRow(), family, null, delete.getTimestamp(), KeyValue.Type.DeleteFamily));
      }
    }
    long now = cluster.tick();
    for (Cell marker : markers) {
      // A marker for one version, with no timestamp, is for the newest.
      Optional<Cell> target =
          marker.getType() == Cell.Type.Delete
              ? newest(
                  delete.getRow(), CellUtil.cloneFamily(marker), CellUtil.cloneQualifier(marker))
              : Optional.empty();
      store(stamped(marker, target.map(Cell::getTimestamp).orElse(now)), MemoryRow.FOR_EVER);
    }
  }

  private Result add(Increment increment) throws IOException {
    requireFamilies(increment.getFamilyCellMap().keySet());
    long now = cluster.tick();
    List<Cell> counters = new ArrayList<>();
    for (Cell step : cellsOf(increment)) {
      byte[] family = CellUtil.cloneFamily(step);
      byte[] qualifier = CellUtil.cloneQualifier(step);
      Optional<Cell> old = newest(increment.getRow(), family, qualifier);
      long sum =
          Bytes.toLong(CellUtil.cloneValue(step))
              + old.map(CellUtil::cloneValue).map(Bytes::toLong).orElse(0L);
      long timestamp = Math.max(now, old.map(cell -> cell.getTimestamp() + 1).orElse(now));
      counters.add(
          new KeyValue(increment.getRow(), family, qualifier, timestamp, Bytes.toBytes(sum)));
    }
    counters.sort(CellComparator.getInstance());
    counters.forEach(counter -> store(counter, increment.getTTL()));
    return Result.create(counters);
  }

  private boolean take(Path file) throws IOException {
    FileSystem fs = file.getFileSystem(cluster.conf());
    if (!fs.exists(file)) {
      return false;
    }
    List<Cell> cells = new ArrayList<>();
    try (HFileCells reader = new HFileCells(cluster.conf(), file)) {
      while (reader.next()) {
        cells.add(reader.copy());
      }
    }
    cells.forEach(cell -> store(cell, MemoryRow.FOR_EVER));
    SplitPlan regions = regions().plan();
    if (cells.stream().map(cell -> regions.regionOf(CellUtil.cloneRow(cell))).distinct().count()
        != 1) {
      return false;
    }
    cluster.files.remove(fs.makeQualified(file).toUri().getPath());
    return true;
  }

  private Optional<Cell> newest(byte[] key, byte[] family, byte[] qualifier) throws IOException {
    Result row = get(List.of(new Get(key).addColumn(family, qualifier))).get(0);
    return Optional.ofNullable(row.getColumnLatestCell(family, qualifier));
  }

  private void store(Cell cell, long ttl) {
    rows.computeIfAbsent(CellUtil.cloneRow(cell), key -> new TreeMap<>(Bytes.BYTES_COMPARATOR))
        .computeIfAbsent(CellUtil.cloneFamily(cell), family -> new MemoryRow())
        .add(cell, ttl);
  }

  private static List<Cell> cellsOf(Mutation change) {
    List<Cell> cells = new ArrayList<>();
    change.getFamilyCellMap().values().forEach(cells::addAll);
    return cells;
  }

  private static Cell stamped(Cell cell, long now) {
    return new KeyValue(
        CellUtil.cloneRow(cell),
        CellUtil.cloneFamily(cell),
        CellUtil.cloneQualifier(cell),
        cell.getTimestamp() == HConstants.LATEST_TIMESTAMP ? now : cell.getTimestamp(),
        KeyValue.Type.codeToType(cell.getType().getCode()),
        CellUtil.cloneValue(cell));
  }

  private String describe(String verb, Mutation change) {
    return verb + " " + name + " " + Bytes.toStringBinary(change.getRow());
  }
}

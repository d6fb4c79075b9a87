package io.saltload.write.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.Regions;
import io.saltload.job.HFileCells;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * The stores that a build's HFiles go to: one family in one region each. HBase stalls the writers
 * of a region while one of its stores has too many files, so a commit gives each only what it has
 * room for.
 */
final class Stores {
  private static final String LIMIT_KEY = "hbase.hstore.blockingStoreFiles";
  private static final int DEFAULT_LIMIT = 16;
  private static final String PATIENCE_KEY = "saltload.compaction.timeout.seconds";
  private static final long DEFAULT_PATIENCE_SECONDS = 1800;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;

  private static final class Store {
    final byte[] key;
    final String family;
    final int limit;
    final Deque<Path> waiting = new ArrayDeque<>();
    int room;

    Store(byte[] key, String family, int limit) {
      this.key = key;
      this.family = family;
      this.limit = limit;
    }
  }

  final int files;
  private final TableWork table;
  private final Configuration conf;
  private final Map<List<Object>, Store> stores = new LinkedHashMap<>();
  private long bytes;
  private long localBytes;
  private boolean hasWaited;

  Stores(TableWork table, List<Path> files) throws IOException {
    this.table = table;
    this.files = files.size();
    conf = table.cluster.conf();
    Regions regions = table.store.regions();
    for (Path file : files) {
      byte[] key;
      try (HFileCells cells = new HFileCells(conf, file)) {
        key = cells.firstRow();
      }
      String family = file.getParent().getName();
      stores
          .computeIfAbsent(
              List.of(regions.plan().regionOf(key), family),
              unused -> new Store(key, family, limitOf(family)))
          .waiting
          .add(file);
      measure(file, regions.hostsAt(key));
    }
  }

  /** A table that never compacts stalls nobody. */
  private int limitOf(String name) {
    ColumnFamilyDescriptor family = table.descriptor.getColumnFamily(name.getBytes(UTF_8));
    return !table.descriptor.isCompactionEnabled()
        ? Integer.MAX_VALUE
        : Stream.of(
                Bytes.toString(family.getValue(Bytes.toBytes(LIMIT_KEY))),
                family.getConfigurationValue(LIMIT_KEY),
                table.descriptor.getValue(LIMIT_KEY))
            .filter(Objects::nonNull)
            .findFirst()
            .map(text -> Integer.valueOf(text.strip()))
            .orElse(conf.getInt(LIMIT_KEY, DEFAULT_LIMIT));
  }

  private void measure(Path file, String[] hosts) throws IOException {
    FileSystem fs = file.getFileSystem(conf);
    if (fs instanceof DistributedFileSystem) {
      for (BlockLocation block : fs.getFileBlockLocations(file, 0, Long.MAX_VALUE)) {
        bytes += block.getLength();
        localBytes +=
            Collections.disjoint(List.of(block.getHosts()), List.of(hosts)) ? 0 : block.getLength();
      }
    }
  }

  /**
   * Returns the share of the files' bytes that have a copy on their region's host, if they are on
   * HDFS.
   */
  @Nullable Double locality() {
    return bytes == 0 ? null : Double.valueOf(Math.round(1000.0 * localBytes / bytes) / 1000.0);
  }

  /** Returns the most files that any of them has now. */
  @Nullable Integer fullest() throws IOException {
    Integer most = null;
    for (Store store : stores.values()) {
      most = Math.max(most == null ? 0 : most, table.store.storeFiles(store.key, store.family));
    }
    return most;
  }

  /** Returns files that can be committed now, once there are any; or none if all have been. */
  List<Path> next(int most) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Store store : awaitRoom(most)) {
      for (int i = 0; i < store.room && !store.waiting.isEmpty(); i++) {
        files.add(store.waiting.remove());
      }
    }
    return files;
  }

  /** Waits until each store has room for a file. */
  void awaitRoom() throws IOException {
    awaitRoom(Integer.MAX_VALUE);
  }

  /** Waits until each of the first stores that files are waiting for has room for one. */
  private List<Store> awaitRoom(int most) throws IOException {
    List<Store> due =
        stores.values().stream()
            .filter(store -> !store.waiting.isEmpty())
            .limit(most)
            .collect(toList());
    long patience = conf.getLong(PATIENCE_KEY, DEFAULT_PATIENCE_SECONDS);
    long start = System.nanoTime();
    List<Store> full = fullAmong(due);
    for (long pause = 100; !full.isEmpty(); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      Store first = full.get(0);
      String fact =
          String.format(
              Locale.ROOT,
              "Family %s has %d store files in the region of %s, and more than %d would stall its"
                  + " writers",
              first.family,
              first.limit - first.room,
              Printable.quote(ByteText.print(first.key)),
              first.limit);
      if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) >= patience) {
        throw new SaltloadException(
            SaltloadException.Kind.CLUSTER,
            "%s. It was not compacted within %d s; run the same command once it is, or raise -D%s",
            fact,
            patience,
            PATIENCE_KEY);
      }
      if (!hasWaited) {
        hasWaited = true;
        table.steps.warn(fact + ", so the commit waits for a compaction");
      }
      for (Store store : full) {
        table.store.compact(store.key, store.family);
      }
      sleep(pause);
      full = fullAmong(full);
    }
    return due;
  }

  private List<Store> fullAmong(List<Store> some) throws IOException {
    for (Store store : some) {
      store.room = store.limit - table.store.storeFiles(store.key, store.family);
    }
    return some.stream().filter(store -> store.room < 1).collect(toList());
  }

  private static void sleep(long millis) throws IOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }
}

package io.saltload.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import io.saltload.internal.Futures;
import io.saltload.job.Slots;
import io.saltload.key.KeyLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;

/** The least that any loader must spend: ready-made cells, appended to HBase's own writer. */
final class FloorTrial {
  private static final int BATCH_CELLS = 100_000;

  private final Configuration conf;
  private final ColumnFamilyDescriptor family;
  private final Dataset data;
  private final Path folder;
  private final byte[] salts;

  FloorTrial(Configuration conf, ColumnFamilyDescriptor family, Dataset data) {
    this.conf = conf;
    this.family = family;
    this.data = data;
    folder = new Path(conf.get("hadoop.tmp.dir"), "floor");
    salts = new byte[data.rows];
    for (int row = 0; row < data.rows; row++) {
      salts[row] = (byte) KeyLayout.saltOf(data.key(row));
    }
  }

  /**
   * Cells are made a batch at a time, off the clock; the figure is the slowest thread's writing.
   */
  JsonObject run() throws IOException {
    int threads = Slots.count(conf);
    ExecutorService pool = Executors.newFixedThreadPool(threads, Futures.daemons("floor"));
    List<Future<Long>> times =
        IntStream.range(0, threads)
            .mapToObj(
                i ->
                    pool.submit(
                        () ->
                            write(
                                i * KeyLayout.MAX_BUCKETS / threads,
                                (i + 1) * KeyLayout.MAX_BUCKETS / threads)))
            .collect(toList());
    long slowest = 0;
    for (Future<Long> time : times) {
      slowest = Math.max(slowest, Futures.get(time));
    }
    JsonObject result = new JsonObject();
    result.addProperty("build", slowest / 1e9);
    result.addProperty("cells", PeerTrial.cellsIn(conf, folder));
    return result;
  }

  private long write(int firstSalt, int endSalt) throws IOException {
    List<String> names = data.names();
    int[] order =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(Comparator.comparing(names::get))
            .mapToInt(i -> i)
            .toArray();
    long timestamp = System.currentTimeMillis();
    StoreFileWriter writer =
        new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, folder.getFileSystem(conf))
            .withOutputDir(folder)
            .withBloomType(family.getBloomFilterType())
            .withFileContext(
                new HFileContextBuilder()
                    .withCompression(family.getCompressionType())
                    .withDataBlockEncoding(family.getDataBlockEncoding())
                    .withBlockSize(family.getBlocksize())
                    .withIncludesTags(true)
                    .build())
            .build();
    List<Cell> batch = new ArrayList<>();
    long nanos = 0;
    for (int salt = firstSalt; salt < endSalt; salt++) {
      for (int row = 0; row < data.rows; row++) {
        if (salts[row] == salt) {
          byte[] key = data.key(row);
          List<String> values = data.values(row);
          for (int i : order) {
            batch.add(
                new KeyValue(
                    key,
                    family.getName(),
                    names.get(i).getBytes(UTF_8),
                    timestamp,
                    values.get(i).getBytes(UTF_8)));
          }
          nanos += batch.size() >= BATCH_CELLS ? append(writer, batch) : 0;
        }
      }
    }
    nanos += append(writer, batch);
    long start = System.nanoTime();
    writer.close();
    return nanos + System.nanoTime() - start;
  }

  private static long append(StoreFileWriter writer, List<Cell> batch) throws IOException {
    long start = System.nanoTime();
    for (Cell cell : batch) {
      writer.append(cell);
    }
    long nanos = System.nanoTime() - start;
    batch.clear();
    return nanos;
  }
}

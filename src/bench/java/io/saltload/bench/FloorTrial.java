package io.saltload.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import io.saltload.internal.Futures;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.Column;
import io.saltload.job.CellMaker;
import io.saltload.job.LocalRunner;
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
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;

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
    int threads = LocalRunner.count(conf);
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
    List<CellMaker> makers =
        names.stream()
            .map(name -> new CellMaker(new Column(family.getNameAsString(), name), timestamp))
            .collect(toList());
    BareHFileWriter writer = new BareHFileWriter(conf, family, folder);
    List<Cell> batch = new ArrayList<>();
    long nanos = 0;
    for (int salt = firstSalt; salt < endSalt; salt++) {
      for (int row = 0; row < data.rows; row++) {
        if (salts[row] == salt) {
          byte[] key = data.key(row);
          List<String> values = data.values(row);
          for (int i : order) {
            byte[] value = values.get(i).getBytes(UTF_8);
            batch.add(makers.get(i).make(key, value, 0, value.length));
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

  private static long append(BareHFileWriter writer, List<Cell> batch) throws IOException {
    long start = System.nanoTime();
    for (Cell cell : batch) {
      writer.append(cell);
    }
    long nanos = System.nanoTime() - start;
    batch.clear();
    return nanos;
  }
}

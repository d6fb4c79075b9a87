package io.saltload.write.load;

import static java.util.stream.Collectors.toList;

import io.saltload.job.HFileCells;
import io.saltload.job.Job;
import io.saltload.job.Sink;
import io.saltload.job.TableStore;
import io.saltload.job.Task;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Sends the cells of HFiles as Puts. Each task takes the file of one URI. */
final class ReplayJob implements Job<String, Boolean> {
  private static final long BATCH_BYTES = 2 << 20;

  private final transient TableDescriptor descriptor;
  private final transient List<Path> files;
  private final String table;

  ReplayJob(TableDescriptor descriptor, List<Path> files) {
    this.descriptor = descriptor;
    this.files = files;
    table = descriptor.getTableName().getNameAsString();
  }

  @Override
  public Boolean run(String uri, Task task) throws IOException {
    TableStore store = task.table(TableName.valueOf(table));
    replay(
        task.conf(),
        new Path(URI.create(uri)),
        batch -> {
          task.heartbeat();
          store.send(batch);
        });
    return true;
  }

  static void replay(Configuration conf, Path file, Sink<List<Put>> table) throws IOException {
    List<Put> batch = new ArrayList<>();
    long bytes = 0;
    try (HFileCells cells = new HFileCells(conf, file)) {
      for (boolean more = cells.next(); more; ) {
        Put put = new Put(CellUtil.cloneRow(cells.cell()));
        do {
          put.add(cells.copy());
          more = cells.next();
        } while (more && CellUtil.matchingRows(cells.cell(), put.getRow()));
        batch.add(put);
        bytes += put.heapSize();
        if (!more || bytes >= BATCH_BYTES) {
          table.accept(batch);
          batch = new ArrayList<>();
          bytes = 0;
        }
      }
    }
  }

  @Override
  public Optional<TableDescriptor> hfilesOf() {
    return Optional.of(descriptor);
  }

  @Override
  public List<Path> foldersRead() {
    return files.stream().map(Path::getParent).distinct().collect(toList());
  }

  @Override
  public Class<String> specType() {
    return String.class;
  }

  @Override
  public Class<Boolean> reportType() {
    return Boolean.class;
  }
}

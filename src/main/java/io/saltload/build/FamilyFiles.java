package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.internal.layout.Column;
import io.saltload.job.CellMaker;
import io.saltload.job.Task;
import io.saltload.job.hfile.FamilyFormat;
import io.saltload.job.hfile.HFileProbe;
import io.saltload.job.hfile.RowCells;
import io.saltload.job.hfile.RowwiseHFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** One family's HFiles in a reducer. Each is probed with HBase's reader as it ends. */
final class FamilyFiles implements Closeable {
  /** About what a cell takes beside its row and value. */
  private static final int CELL_OVERHEAD = 32;

  private final Task task;
  private final TableName table;
  private final String family;
  private final @Nullable FamilyFormat format;
  private final long timestamp;
  private final Path folder;
  private final FileSystem fs;
  private final long mostBytes;
  private final Set<Path> finished = new HashSet<>();
  private final Map<byte[], CellMaker> makers = new WeakHashMap<>();

  private @Nullable RowwiseHFile rowwise;
  private @Nullable StockWriter stock;
  private HFileProbe probe = new HFileProbe();

  private long cells;
  private long bytes;

  /** Without a format, HBase's own writer takes the cells. */
  FamilyFiles(
      Task task, TableName table, String family, @Nullable FamilyFormat format, long timestamp)
      throws IOException {
    this.task = task;
    this.table = table;
    this.family = family;
    this.format = format;
    this.timestamp = timestamp;
    folder = new Path(task.folder(), new Path(null, null, "./" + family));
    fs = folder.getFileSystem(task.conf());
    mostBytes =
        task.conf().getLong(HConstants.HREGION_MAX_FILESIZE, HConstants.DEFAULT_MAX_FILE_SIZE);
  }

  /** Takes some columns of the next rows: all that they have in this family. */
  void add(RowCells rows, int from, int to) throws IOException {
    if (cells == 0 || bytes >= mostBytes) {
      startFile(rows.keys[0]);
    }
    if (rowwise != null) {
      rowwise.add(rows, from, to);
    } else {
      for (int row = 0; row < rows.rows; row++) {
        writeCells(rows, row, from, to);
      }
    }
    count(rows, from, to);
  }

  private void writeCells(RowCells rows, int row, int from, int to) throws IOException {
    for (int column = from, cell = row * rows.columns + from; column < to; column++, cell++) {
      CellMaker maker =
          makers.computeIfAbsent(
              rows.qualifiers[column],
              name -> new CellMaker(new Column(family.getBytes(UTF_8), name.clone()), timestamp));
      requireNonNull(stock)
          .write(
              maker.make(rows.keys[row], rows.values[row], rows.offsets[cell], rows.lengths[cell]));
    }
  }

  private void count(RowCells rows, int from, int to) {
    for (int row = 0, first = 0; row < rows.rows; row++, first += rows.columns) {
      probe.add(rows.keys[row]);
      cells += to - from;
      bytes +=
          (long) (to - from) * (CELL_OVERHEAD + rows.keys[row].length)
              + rows.offsets[first + to - 1]
              + rows.lengths[first + to - 1]
              - rows.offsets[first + from];
    }
  }

  private void startFile(byte[] firstRow) throws IOException {
    endFile();
    if (format != null) {
      rowwise =
          new RowwiseHFile(
              create(new Path(folder, UUID.randomUUID().toString().replace("-", "")), firstRow),
              format,
              timestamp,
              task.conf());
    } else {
      stock = new StockWriter(task, task.folder(), table.getNameAsString());
    }
  }

  /** On HDFS, one copy of each block goes to the host of the row's region. */
  private OutputStream create(Path file, byte[] firstRow) throws IOException {
    if (!(fs instanceof DistributedFileSystem)
        || !task.conf().getBoolean(HFileOutputFormat2.LOCALITY_SENSITIVE_CONF_KEY, true)) {
      return fs.create(file, false);
    }
    InetSocketAddress[] hosts =
        Arrays.stream(task.table(table).hostsAt(firstRow))
            .map(host -> new InetSocketAddress(host, 0))
            .filter(host -> !host.isUnresolved())
            .toArray(InetSocketAddress[]::new);
    return ((DistributedFileSystem) fs).createFile(file).recursive().favoredNodes(hosts).build();
  }

  /** Ends the open file, if there is one. */
  void endFile() throws IOException {
    if (cells == 0) {
      return;
    }
    if (rowwise != null) {
      rowwise.finish("saltload-" + task.index());
    }
    close();
    for (FileStatus file : fs.listStatus(folder)) {
      if (finished.add(file.getPath())) {
        probe.require(task.conf(), file.getPath(), cells);
      }
    }
    probe = new HFileProbe();
    cells = 0;
    bytes = 0;
  }

  @Override
  public void close() throws IOException {
    Closeable open = rowwise != null ? rowwise : stock;
    rowwise = null;
    stock = null;
    if (open != null) {
      open.close();
    }
  }
}

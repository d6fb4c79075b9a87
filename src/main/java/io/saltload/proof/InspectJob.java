package io.saltload.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.key.KeyLayout;
import io.saltload.job.HFileCells;
import io.saltload.job.Job;
import io.saltload.job.Task;
import io.saltload.proof.receipt.Digests;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Sums the cells of HFiles where they lie, as the build's mappers summed what they read. */
final class InspectJob implements Job<String[], InspectJob.Report> {
  /** A row's key, and the digest of its cells in one file. */
  static final class Row {
    final byte[] key;
    long digest;

    Row(byte[] key) {
      this.key = key;
    }
  }

  /** A file's first and last row. */
  static final class Ends {
    private final String uri;
    final Row first;
    final Row last;

    Ends(String uri, Row first, Row last) {
      this.uri = uri;
      this.first = first;
      this.last = last;
    }

    Path path() {
      return new Path(URI.create(uri));
    }

    byte[] family() {
      return path().getParent().getName().getBytes(UTF_8);
    }
  }

  /** What some files hold, by bucket. */
  static final class Report {
    final long[] cells = new long[KeyLayout.MAX_BUCKETS];
    final long[] digests = new long[KeyLayout.MAX_BUCKETS];
    final List<Ends> files = new ArrayList<>();
  }

  private final transient TableDescriptor table;
  private final transient Path folder;
  private final long timestamp;

  InspectJob(TableDescriptor table, Path folder, long timestamp) {
    this.folder = folder;
    this.table = table;
    this.timestamp = timestamp;
  }

  @Override
  public Class<String[]> specType() {
    return String[].class;
  }

  @Override
  public List<Path> foldersRead() {
    return List.of(folder);
  }

  @Override
  public Class<Report> reportType() {
    return Report.class;
  }

  @Override
  public Optional<TableDescriptor> hfilesOf() {
    return Optional.of(table);
  }

  @Override
  public Report run(String[] uris, Task task) throws IOException {
    Report report = new Report();
    for (String uri : uris) {
      inspect(uri, task, report);
    }
    return report;
  }

  private void inspect(String uri, Task task, Report report) throws IOException {
    Row first = null;
    Row row = new Row(new byte[0]);
    long keyHash = 0;
    int bucket = 0;
    try (HFileCells cells = new HFileCells(task.conf(), new Path(URI.create(uri)))) {
      while (cells.next()) {
        Cell cell = cells.cell();
        if (!CellUtil.matchingRows(cell, row.key)) {
          task.heartbeat();
          row = new Row(CellUtil.cloneRow(cell));
          first = first == null ? row : first;
          keyHash = Digests.of(row.key, 0, row.key.length);
          bucket = KeyLayout.bucketOf(row.key);
        }
        if (cell.getTimestamp() != timestamp || cell.getType() != Cell.Type.Put) {
          throw new IOException(uri + " has a cell that was not in the load");
        }
        long term = Digests.cell(keyHash, Digests.column(cell), Digests.value(cell));
        row.digest += term;
        report.digests[bucket] += term;
        report.cells[bucket]++;
      }
    }
    if (first != null) {
      report.files.add(new Ends(uri, first, row));
    }
  }
}

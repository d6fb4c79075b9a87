package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.CellMaker;
import io.saltload.job.Task;
import io.saltload.proof.Tally;
import io.saltload.proof.receipt.Receipts;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes a reducer's rows as HFiles, new ones at each region, and a receipt for each row. */
final class RowWriter implements Closeable {
  static final String RECEIPTS_FOLDER = ".receipts";

  private final Tally tally = new Tally();
  private final RowRules rules;
  private final SplitPlan regions;
  private final long timestamp;
  private final Path folder;
  private final FileSystem fs;
  private final HFileWriter hfiles;
  private final Receipts.Writer receipts;
  private final RowDigester digester;
  private final CellMaker[] makers;
  private int region;
  private byte[] regionEnd;
  private boolean closed;

  RowWriter(RowRules rules, SplitPlan regions, long timestamp, Task task, HFileWriter hfiles)
      throws IOException {
    this.rules = rules;
    this.regions = regions;
    this.timestamp = timestamp;
    this.hfiles = hfiles;
    folder = task.folder();
    fs = folder.getFileSystem(task.conf());
    receipts =
        new Receipts.Writer(
            fs.create(new Path(folder, RECEIPTS_FOLDER + "/" + task.index())),
            timestamp,
            task.index());
    regionEnd = regions.range(0).end();
    digester = new RowDigester(rules);
    makers =
        rules.dictionary.stream()
            .map(column -> new CellMaker(column, timestamp))
            .toArray(CellMaker[]::new);
  }

  /** Takes rows in order of key. */
  void write(byte[] row) throws IOException {
    byte[] key = RowBytes.key(row);
    if (!RowBytes.isBelow(row, regionEnd)) {
      hfiles.startNewFiles();
      region = regions.regionOf(key);
      regionEnd = regions.range(region).end();
    }
    for (RowBytes.Cells cells = new RowBytes.Cells(row, rules.dictionary); cells.next(); ) {
      CellMaker maker =
          cells.index >= 0 ? makers[cells.index] : new CellMaker(cells.column(), timestamp);
      hfiles.write(maker.make(key, row, cells.valueOffset, cells.valueLength));
    }
    long digest = digester.digest(row);
    receipts.add(key, digester.columnHashes, digester.valueHashes.array(), digester.cells);
    tally.addRow(rules.keys.format(), key, region, digester.cells, digest);
  }

  /** Closes the files, and reports what they hold. */
  void finish(ReduceReport report) throws IOException {
    close();
    report.tally.add(tally);
    Manifest.list(fs, folder).forEach((name, file) -> report.files.put(name, file.getLen()));
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      try (receipts) {
        hfiles.close();
      }
    }
  }
}

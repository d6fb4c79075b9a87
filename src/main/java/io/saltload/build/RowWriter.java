package io.saltload.build;

import io.saltload.build.changes.ClearWriter;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Task;
import io.saltload.job.hfile.RowCells;
import io.saltload.proof.Tally;
import io.saltload.proof.receipt.ReceiptWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes a reducer's rows as HFiles, new ones at each region, and a receipt for each row. */
final class RowWriter implements Closeable {
  static final String RECEIPTS_FOLDER = ".receipts";
  static final String RECORDS_FOLDER = ".records";

  private final Tally tally = new Tally();

  private final RowRules rules;
  private final SplitPlan regions;
  private final Path folder;
  private final FileSystem fs;
  private final Map<String, FamilyFiles> families;
  private final ReceiptWriter receipts;
  private final RowBatch batch;
  private final @Nullable ClearWriter nulls;
  private int region;

  /** At first no key lies below it. */
  private byte[] regionEnd = {0};

  private boolean closed;

  RowWriter(
      RowRules rules,
      SplitPlan regions,
      long timestamp,
      Task task,
      Map<String, FamilyFiles> families,
      @Nullable ClearWriter nulls)
      throws IOException {
    this.nulls = nulls;
    this.rules = rules;
    this.regions = regions;
    this.families = families;
    folder = task.folder();
    fs = folder.getFileSystem(task.conf());
    receipts =
        new ReceiptWriter(
            fs.create(new Path(folder, RECEIPTS_FOLDER + "/" + task.index())),
            timestamp,
            task.index());

    batch = new RowBatch(rules.dictionary, families);
  }

  /**
   * Returns the hash of a row's key and cells, for which it may write the rows that wait. Writing
   * that row next does not work it out again.
   */
  long hashOf(byte[] row) throws IOException {
    while (!batch.unpack(row)) {
      writeBatch();
    }
    return batch.hash;
  }

  /** Takes rows in order of key. */
  void write(byte[] row) throws IOException {
    if (!RowBytes.isBelow(row, 0, regionEnd)) {
      endFiles();

      region = regions.regionOf(RowBytes.key(row));
      regionEnd = regions.range(region).end();
    }
    hashOf(row);
    batch.keep();
    if (nulls != null && batch.clearedCount > 0) {
      nulls.clear(RowBytes.key(row), Arrays.copyOf(batch.cleared, batch.clearedCount));
    }
  }

  /** One writer after the other takes all its rows, which keeps each in the processor's cache. */
  private void writeBatch() throws IOException {
    RowCells cells = batch.cells;
    if (cells.rows == 0) {
      return;
    }
    for (int from = 0, to = 1; to <= cells.columns; to++) {
      if (to == cells.columns || !batch.files[to].equals(batch.files[from])) {
        batch.files[from].add(cells, from, to);
        from = to;
      }
    }
    receipts.add(cells.keys, cells.rows, batch.columnHashes, cells.columns, batch.valueHashes);
    count(cells);
    batch.clear();
  }

  private void count(RowCells cells) {
    boolean hasTimes = !rules.input.timeColumns.isEmpty();
    for (int row = 0; row < cells.rows; row++) {
      tally.addRow(cells.keys[row], region, cells.columns, batch.digests[row]);
      if (hasTimes) {
        tally.addTime(RowBytes.millis(cells.values[row]));
      }
    }
  }

  private void endFiles() throws IOException {
    writeBatch();
    for (FamilyFiles files : families.values()) {
      files.endFile();
    }
  }

  /** Closes the files, and reports what they hold. */
  void finish(ReduceReport report) throws IOException {
    endFiles();
    close();
    report.tally.add(tally);

    Manifest.list(fs, folder).forEach((name, file) -> report.files.put(name, file.getLen()));
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      try (receipts) {
        IOUtils.close(families.values().toArray(Closeable[]::new));
      }
    }
  }
}

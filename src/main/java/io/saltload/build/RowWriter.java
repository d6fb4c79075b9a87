package io.saltload.build;

import io.saltload.build.changes.ClearWriter;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Task;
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
  private final UnpackedRow unpacked;
  private final @Nullable ClearWriter nulls;
  private int region;
  private byte[] regionEnd;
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
    regionEnd = regions.range(0).end();
    unpacked = new UnpackedRow(rules.dictionary, families);
  }

  /** Takes rows in order of key. */
  void write(byte[] row) throws IOException {
    unpacked.fill(row);
    byte[] key = unpacked.cells.key;
    if (!RowBytes.isBelow(row, 0, regionEnd)) {
      endFiles();
      region = regions.regionOf(key);
      regionEnd = regions.range(region).end();
    }
    for (int from = 0, to = 1; to <= unpacked.count; to++) {
      if (to == unpacked.count || !unpacked.files[to].equals(unpacked.files[from])) {
        unpacked.files[from].add(unpacked.cells, from, to);
        from = to;
      }
    }
    if (nulls != null && unpacked.clearedCount > 0) {
      nulls.clear(key, Arrays.copyOf(unpacked.cleared, unpacked.clearedCount));
    }
    receipts.add(key, unpacked.columnHashes, unpacked.valueHashes, unpacked.count);
    tally.addRow(key, region, unpacked.count, unpacked.digest);
    if (!rules.input.timeColumns.isEmpty()) {
      tally.addTime(RowBytes.millis(row));
    }
  }

  private void endFiles() throws IOException {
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

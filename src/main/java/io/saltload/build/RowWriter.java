package io.saltload.build;

import static java.util.Objects.requireNonNull;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Task;
import io.saltload.proof.Tally;
import io.saltload.proof.receipt.Receipts;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes a reducer's rows as HFiles, new ones at each region, and a receipt for each row. */
final class RowWriter implements Closeable {
  static final String RECEIPTS_FOLDER = ".receipts";

  private final Tally tally = new Tally();
  private final long[] written = new long[KeyLayout.MAX_BUCKETS];
  private final RowRules rules;
  private final SplitPlan regions;
  private final Path folder;
  private final FileSystem fs;
  private final Map<String, FamilyFiles> families;
  private final Receipts.Writer receipts;
  private final RowDigester digester;

  /** By the columns of the dictionary. */
  private final FamilyFiles[] filesOf;

  private final byte[][] qualifiers;
  private int region;
  private byte[] regionEnd;
  private boolean closed;

  RowWriter(
      RowRules rules,
      SplitPlan regions,
      long timestamp,
      Task task,
      Map<String, FamilyFiles> families)
      throws IOException {
    this.rules = rules;
    this.regions = regions;
    this.families = families;
    folder = task.folder();
    fs = folder.getFileSystem(task.conf());
    receipts =
        new Receipts.Writer(
            fs.create(new Path(folder, RECEIPTS_FOLDER + "/" + task.index())),
            timestamp,
            task.index());
    regionEnd = regions.range(0).end();
    digester = new RowDigester(rules);
    filesOf =
        rules.dictionary.stream()
            .map(column -> families.get(column.family()))
            .toArray(FamilyFiles[]::new);
    qualifiers = rules.dictionary.stream().map(Column::qualifierBytes).toArray(byte[][]::new);
  }

  /** Takes rows in order of key. */
  void write(byte[] row) throws IOException {
    byte[] key = RowBytes.key(row);
    if (!RowBytes.isBelow(row, 0, regionEnd)) {
      endFiles();
      region = regions.regionOf(key);
      regionEnd = regions.range(region).end();
    }
    for (RowBytes.Cells cells = new RowBytes.Cells(row, rules.dictionary); cells.next(); ) {
      if (cells.index >= 0) {
        filesOf[cells.index].add(
            key, qualifiers[cells.index], row, cells.valueOffset, cells.valueLength);
      } else {
        requireNonNull(families.get(cells.column().family()))
            .add(key, cells.column().qualifierBytes(), row, cells.valueOffset, cells.valueLength);
      }
    }
    written[RowBytes.bucket(row)] += RowBytes.hash(row);
    long digest = digester.digest(row);
    receipts.add(key, digester.columnHashes, digester.valueHashes, digester.cells, digest);
    tally.addRow(rules.keys.format(), key, region, digester.cells, digest);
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
    Arrays.setAll(report.received, bucket -> report.received[bucket] + written[bucket]);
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

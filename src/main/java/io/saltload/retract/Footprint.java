package io.saltload.retract;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.TaskSplit;
import io.saltload.proof.Digests;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Receipts;
import io.saltload.proof.ScanItem;
import io.saltload.proof.ScanJobs;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** The cells that a write has touched: those that it wrote, and those that it displaced. */
public final class Footprint {
  private final @Nullable LoadDigest written;
  private final @Nullable SavedCells saved;

  public Footprint(@Nullable LoadDigest written, @Nullable SavedCells saved) {
    this.written = written;
    this.saved = saved;
  }

  /** Returns a job's tasks, which between them have every row. */
  List<TaskSplit> tasks(ScanJobs scans) {
    SplitPlan parts = saved != null ? saved.parts : written != null ? written.partitions : null;
    return parts == null ? List.of() : scans.byParts(parts, List.of(KeyRange.ALL));
  }

  Cursor open(Configuration conf, ScanItem item) throws IOException {
    return new Cursor(
        written == null ? Receipts.none(conf) : written.openReceipts(conf, item.bounds),
        saved == null ? null : saved.open(conf, item.part));
  }

  /** One cell of the current row. */
  static final class Touched {
    /** Its place in the receipts, or -1 if the write only deleted it. */
    int written = -1;

    /** What it was before the write, if it was there. */
    @Nullable Column column;

    byte @Nullable [] before;
  }

  /** Merges receipts and saved cells, a row at a time. */
  static final class Cursor implements Closeable {
    /** The current row's cells, by the hashes of their columns. */
    final Map<Long, Touched> cells = new HashMap<>();

    private final Receipts.Reader receipts;
    private final SavedRows.@Nullable Reader saved;
    private byte @Nullable [] key;

    private Cursor(Receipts.Reader receipts, SavedRows.@Nullable Reader saved) throws IOException {
      this.receipts = receipts;
      this.saved = saved;
      if (saved != null) {
        saved.advance();
      }
      gather();
    }

    boolean ended() {
      return key == null;
    }

    byte[] key() {
      return requireNonNull(key);
    }

    boolean wrote(Touched cell, Cell found) {
      return cell.written >= 0 && receipts.hasValue(cell.written, Digests.value(found));
    }

    void advance() throws IOException {
      if (receipts.compareTo(key()) == 0) {
        receipts.advance();
      }
      if (saved != null && Arrays.equals(saved.key, key)) {
        saved.advance();
      }
      gather();
    }

    private void gather() {
      cells.clear();
      byte[] savedKey = saved == null ? null : saved.key;
      key =
          !receipts.ended() && (savedKey == null || receipts.compareTo(savedKey) < 0)
              ? receipts.key()
              : savedKey;
      if (key != null && receipts.compareTo(key) == 0) {
        for (int i = 0; i < receipts.cells(); i++) {
          cells.computeIfAbsent(receipts.column(i), unused -> new Touched()).written = i;
        }
      }
      if (key != null && saved != null && Arrays.equals(savedKey, key)) {
        for (int i = 0; i < saved.columns.size(); i++) {
          Touched cell = cells.computeIfAbsent(saved.columnHashes[i], unused -> new Touched());
          cell.column = saved.columns.get(i);
          cell.before = saved.values.get(i);
        }
      }
    }

    @Override
    public void close() throws IOException {
      try (saved) {
        receipts.close();
      }
    }
  }
}

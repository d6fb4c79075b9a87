package io.saltload.verify;

import io.saltload.build.Receipts;
import io.saltload.table.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/**
 * Counts the rows that a correction takes out of its window, or deletes the window's older cells.
 */
public final class SweepMapper extends ScanMapper {
  private static final int DELETES_PER_BATCH = 1000;

  enum Action {
    /** Counts the rows that hold nothing but older cells. */
    COUNT_REMOVED,
    /** Counts the rows that hold any older cell. */
    COUNT_OLDER,
    DELETE
  }

  private final List<Delete> deletes = new ArrayList<>();

  @Override
  void process(ScanItem item, Configuration conf) throws IOException, InterruptedException {
    if (spec.sweep == Action.DELETE) {
      delete(item);
    } else if (spec.sweep == Action.COUNT_OLDER) {
      scan(item, this::older, row -> findings.removed++);
    } else {
      count(item, conf);
    }
  }

  private Scan older(Scan scan) throws IOException {
    return scan.setTimeRange(spec.oldest, spec.timestamp).setFilter(Tables.keysOnly());
  }

  /** Before commit, as in a dry run, only the receipts know which rows the load would keep. */
  private void count(ScanItem item, Configuration conf) throws IOException, InterruptedException {
    try (Receipts.Reader delivered = item.openReceipts(conf)) {
      scan(
          item,
          scan -> scan.setFilter(new KeyOnlyFilter()),
          row -> {
            while (delivered != null && delivered.compareTo(row.getRow()) < 0) {
              delivered.advance();
            }
            boolean stays =
                (delivered != null && delivered.compareTo(row.getRow()) == 0)
                    || Arrays.stream(row.rawCells())
                        .anyMatch(cell -> cell.getTimestamp() >= spec.timestamp);
            findings.removed += stays ? 0 : 1;
          });
    }
  }

  private void delete(ScanItem item) throws IOException, InterruptedException {
    scan(
        item,
        this::older,
        row -> {
          // The marker covers what is older than the load, and nothing written since.
          deletes.add(new Delete(row.getRow(), spec.timestamp - 1));
          if (deletes.size() == DELETES_PER_BATCH) {
            flush();
          }
        });
    flush();
  }

  private void flush() throws IOException {
    table.delete(deletes);
    deletes.clear();
  }
}

package io.saltload.retract;

import io.saltload.internal.TableAdmin;
import io.saltload.platform.Json;
import io.saltload.proof.Receipts;
import io.saltload.proof.ScanItem;
import io.saltload.proof.ScanMapper;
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

  private final List<Delete> deletes = new ArrayList<>();
  private Sweep sweep;
  private long rows;

  @Override
  protected void setup(Context context) throws IOException {
    super.setup(context);
    sweep = Json.stored(context.getConfiguration(), Sweep.class);
  }

  @Override
  protected Object report() {
    return rows;
  }

  @Override
  protected void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException {
    if (sweep.action == Sweep.Action.DELETE) {
      delete(item);
    } else if (sweep.action == Sweep.Action.COUNT_OLDER) {
      scan(item, this::older, row -> rows++);
    } else {
      count(item, conf);
    }
  }

  private Scan older(Scan scan) throws IOException {
    return scan.setTimeRange(sweep.oldest, sweep.before).setFilter(TableAdmin.keysOnly());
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
                        .anyMatch(cell -> cell.getTimestamp() >= sweep.before);
            rows += stays ? 0 : 1;
          });
    }
  }

  private void delete(ScanItem item) throws IOException, InterruptedException {
    scan(
        item,
        this::older,
        row -> {
          // The marker covers what is older than the load, and nothing written since.
          deletes.add(new Delete(row.getRow(), sweep.before - 1));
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

package io.saltload.retract;

import io.saltload.internal.TableAdmin;
import io.saltload.job.Json;
import io.saltload.proof.ScanItem;
import io.saltload.proof.ScanMapper;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/** Counts the rows that a write takes out of its scope, or deletes their older cells. */
public final class SweepMapper extends ScanMapper {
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
      // The marker covers what is older than the write, and nothing written since.
      scan(item, this::older, row -> send(new Delete(row.getRow(), sweep.before - 1)));
    } else if (sweep.action == Sweep.Action.COUNT_OLDER) {
      scan(item, this::older, row -> rows++);
    } else {
      scan(
          item,
          scan ->
              sweep.scope.open(
                  table::getScanner, scan.setFilter(new KeyOnlyFilter()), sweep.format),
          row ->
              rows +=
                  Arrays.stream(row.rawCells())
                          .anyMatch(cell -> cell.getTimestamp() >= sweep.before)
                      ? 0
                      : 1);
    }
  }

  private ResultScanner older(Scan scan) throws IOException {
    return sweep.scope.open(
        table::getScanner,
        scan.setTimeRange(sweep.oldest, sweep.before).setFilter(TableAdmin.keysOnly()),
        sweep.format);
  }
}

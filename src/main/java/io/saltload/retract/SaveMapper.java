package io.saltload.retract;

import io.saltload.internal.SeekingScanner;
import io.saltload.internal.layout.RowScope;
import io.saltload.job.Json;
import io.saltload.proof.Digests;
import io.saltload.proof.Receipts;
import io.saltload.proof.ScanItem;
import io.saltload.proof.ScanMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * Compares the table with a write that has not begun, and saves the cells that it will displace.
 */
public final class SaveMapper extends ScanMapper {
  private final Loss loss = new Loss();
  private final List<Cell> lost = new ArrayList<>();
  private long[] lostColumns = {};
  private Saving spec;
  private SavedRows.@Nullable Writer file;

  @Override
  protected void setup(Context context) throws IOException {
    super.setup(context);
    spec = Json.stored(context.getConfiguration(), Saving.class);
  }

  @Override
  protected Object report() {
    return loss;
  }

  @Override
  protected void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException {
    try (Receipts.Reader own =
        spec.digest == null ? Receipts.none(conf) : spec.digest.openReceipts(conf, item.bounds)) {
      RowScope removes = spec.removes;
      scan(
          item,
          scan ->
              removes != null
                  ? removes.open(table::getScanner, scan, spec.format)
                  : SeekingScanner.open(table::getScanner, scan, own::leapFrom),
          row -> meet(row, own, item.part));
    } finally {
      if (file != null) {
        file.close();
        file = null;
      }
    }
  }

  private void meet(Result row, Receipts.Reader own, int part)
      throws IOException, InterruptedException {
    byte[] key = row.getRow();
    boolean delivered = own.leapFrom(key) == null;
    boolean stays = delivered;
    boolean changes = false;
    lost.clear();
    if (lostColumns.length < row.size()) {
      lostColumns = new long[row.size()];
    }
    for (Cell cell : row.rawCells()) {
      long column = Digests.column(cell);
      int written = delivered ? own.indexOf(column) : -1;
      if (cell.getTimestamp() >= spec.timestamp) {
        stays = true;
      } else if (written >= 0 || spec.removes != null) {
        lostColumns[lost.size()] = column;
        lost.add(cell);
        changes = changes || written < 0 || !own.hasValue(written, Digests.value(cell));
      }
    }
    loss.met++;
    loss.removed += stays ? 0 : 1;
    loss.overwritten += stays && changes ? 1 : 0;
    if (spec.keeps && !lost.isEmpty()) {
      if (file == null) {
        file = new SavedRows.Writer(keep(Integer.toString(part)));
        loss.filled.add(part);
      }
      file.add(key, lost, lostColumns);
    }
  }
}

package io.saltload.verify;

import io.saltload.table.Tables;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** Counts all rows, and those that sit under the wrong salt. */
public final class CountMapper extends ScanMapper {
  @Override
  void process(ScanItem item, Configuration conf) throws IOException, InterruptedException {
    scan(
        item,
        scan -> scan.setFilter(Tables.keysOnly()),
        row -> {
          findings.tally.addRow(row.getRow(), spec.regions.regionOf(row.getRow()), 0, 0);
          findings.misplaced += spec.keys == null || spec.keys.isWellPlaced(row.getRow()) ? 0 : 1;
        });
  }
}

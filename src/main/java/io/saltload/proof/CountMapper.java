package io.saltload.proof;

import io.saltload.internal.TableAdmin;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** Counts all rows, and those that sit under the wrong salt. */
public final class CountMapper extends FindingMapper {
  @Override
  protected void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException {
    scan(
        item,
        scan -> table.getScanner(scan.setFilter(TableAdmin.keysOnly())),
        row -> {
          tally(row.getRow(), 0, 0);
          findings.misplaced += spec.keys == null || spec.keys.isWellPlaced(row.getRow()) ? 0 : 1;
        });
  }
}

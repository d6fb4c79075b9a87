package io.saltload.proof;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;

/** Sums the cells that carry the load's timestamp, as the build summed what it wrote. */
public final class DigestMapper extends FindingMapper {
  @Override
  protected void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException {
    scan(item, this::sinceLoad, this::add);
  }

  private void add(Result row) {
    byte[] key = row.getRow();
    long keyHash = Digests.of(key, 0, key.length);
    long digest = 0;
    int cells = 0;
    for (Cell cell : row.rawCells()) {
      if (cell.getTimestamp() == spec.timestamp) {
        digest += Digests.cell(keyHash, Digests.column(cell), Digests.value(cell));
        cells++;
      } else {
        findings.newerCells++;
      }
    }
    if (cells > 0) {
      tally(key, cells, digest);
      if (spec.isWithdrawn(key)) {
        findings.withdrawn++;
        findings.superseded += cells;
      }
    }
  }
}

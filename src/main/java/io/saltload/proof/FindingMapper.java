package io.saltload.proof;

import io.saltload.job.Json;
import java.io.IOException;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;

/** A scanning task that reports {@link Findings}. */
abstract class FindingMapper extends ScanMapper {
  final Findings findings = new Findings();
  ScanSpec spec;

  @Override
  protected void setup(Context context) throws IOException {
    super.setup(context);
    spec = Json.stored(context.getConfiguration(), ScanSpec.class);
  }

  @Override
  protected final Object report() {
    return findings;
  }

  final void tally(byte[] key, int cells, long digest) {
    findings.tally.addRow(spec.format, key, spec.regions.regionOf(key), cells, digest);
  }

  /**
   * Keeps the latest version at or after the load's timestamp. Older files are then skipped whole,
   * and a cell that a later write shadows looks the same before and after a compaction.
   */
  final ResultScanner sinceLoad(Scan scan) throws IOException {
    return table.getScanner(scan.setTimeRange(spec.timestamp, Long.MAX_VALUE));
  }
}

package io.saltload.export;

import io.saltload.input.time.Periods;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.job.Json;
import io.saltload.proof.ScanItem;
import io.saltload.proof.ScanMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Counts keys by the period of their time. */
public final class PeriodMapper extends ScanMapper {
  static final class Spec {
    final KeyFormat format;
    final RowScope scope;
    final Periods periods;

    Spec(KeyFormat format, RowScope scope, Periods periods) {
      this.format = format;
      this.scope = scope;
      this.periods = periods;
    }
  }

  static final class Report {
    /** By the period's index. */
    final Map<Long, Long> rows = new HashMap<>();
  }

  private final Report report = new Report();
  private TimeWindow period = new TimeWindow(0, 0);
  private long index;

  @Override
  protected Object report() {
    return report;
  }

  @Override
  protected void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException {
    Spec spec = Json.stored(conf, Spec.class);
    scan(
        item,
        scan ->
            spec.scope.open(table::getScanner, scan.setFilter(TableAdmin.keysOnly()), spec.format),
        row -> spec.format.timeOf(row.getRow()).ifPresent(millis -> count(millis, spec.periods)));
  }

  private void count(long millis, Periods periods) {
    if (!period.contains(millis)) {
      index = periods.indexOf(millis);
      period = new TimeWindow(periods.startOf(index), periods.startOf(index + 1));
    }
    // With one more than the limit, the driver refuses the count.
    if (report.rows.size() <= Periods.MOST) {
      report.rows.merge(index, 1L, Long::sum);
    }
  }
}

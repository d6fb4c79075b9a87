package io.saltload.export;

import io.saltload.input.time.Periods;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.proof.Spread;
import io.saltload.proof.scan.TableJobs;
import io.saltload.write.IdValues;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.UpkeepOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.TableName;

/** The count command: a job that counts a scope's rows by period, from their keys alone. */
public final class PeriodCount extends Outcome {
  /** The rows by the start of their period. Empty periods are there too. */
  public final NavigableMap<Instant, Long> periods;

  private PeriodCount(
      TableName table, Status status, Steps steps, NavigableMap<Instant, Long> periods) {
    super(table, status, steps, Spread.NONE);
    this.periods = periods;
  }

  public long rows() {
    return periods.values().stream().mapToLong(rows -> rows).sum();
  }

  public static PeriodCount run(
      Cluster cluster, UpkeepOptions options, Periods periods, Progress progress) {
    Steps steps = new Steps(progress);
    NavigableMap<Instant, Long> byStart = new TreeMap<>();
    Status status =
        steps.attempt(
            () -> {
              byStart.putAll(steps.call("count", () -> count(cluster, options, periods, steps)));
              return Status.COUNTED;
            });
    return new PeriodCount(options.table.name, status, steps, byStart);
  }

  private static Map<Instant, Long> count(
      Cluster cluster, UpkeepOptions options, Periods periods, Steps steps) throws IOException {
    TableWork work = TableWork.open(cluster, options.table, options.workDir, steps);
    TableLayout layout = TableLayout.of(work.descriptor, options.table.buckets, List.of());
    layout.keys().requireSalted("count");
    RowScope scope =
        new RowScope(
            options.window,
            IdValues.asIds(options.idValues, options.where, layout, options.table.name));
    PeriodJob job = new PeriodJob(scope, periods);
    NavigableMap<Long, Long> found =
        work.folders.withScratch(
            scratch -> {
              TableJobs jobs = work.jobs(scratch);
              return jobs.run("count", job, jobs.byRegion(scope.ranges(layout.keys()))).rows;
            });
    Map<Instant, Long> byStart = new TreeMap<>();
    for (TimeWindow period : periodsOf(options.window, periods, found)) {
      long rows = found.getOrDefault(periods.indexOf(period.from()), 0L);
      byStart.put(Instant.ofEpochMilli(period.from()), rows);
    }
    return byStart;
  }

  /** An end that is not given lies at the first or last row's period. */
  private static List<TimeWindow> periodsOf(
      TimeWindow window, Periods periods, NavigableMap<Long, Long> found) {
    boolean openStart = window.from() == TimeWindow.ALL.from();
    boolean openEnd = window.to() == TimeWindow.ALL.to();
    return found.isEmpty() && (openStart || openEnd)
        ? List.of()
        : periods.cut(
            new TimeWindow(
                openStart ? periods.startOf(found.firstKey()) : window.from(),
                openEnd ? periods.startOf(found.lastKey() + 1) : window.to()));
  }
}

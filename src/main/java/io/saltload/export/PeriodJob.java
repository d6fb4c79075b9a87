package io.saltload.export;

import io.saltload.input.time.Periods;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;

/** Counts keys by the period of their time. */
final class PeriodJob extends TableJob<PeriodJob.Counted> {
  static final class Counted extends TableJob.Report<Counted> {
    /** By the period's index. */
    final TreeMap<Long, Long> rows = new TreeMap<>();

    private transient TimeWindow period = new TimeWindow(0, 0);
    private transient long index;

    private void count(long millis, Periods periods) {
      if (!period.contains(millis)) {
        index = periods.indexOf(millis);
        period = new TimeWindow(periods.startOf(index), periods.startOf(index + 1));
      }
      // With one more than the limit, the driver refuses the count.
      if (rows.size() <= Periods.MOST) {
        rows.merge(index, 1L, Long::sum);
      }
    }

    @Override
    protected void add(Counted other) {
      other.rows.forEach((at, count) -> rows.merge(at, count, Long::sum));
    }
  }

  private final RowScope scope;
  private final Periods periods;

  PeriodJob(RowScope scope, Periods periods) {
    this.scope = scope;
    this.periods = periods;
  }

  @Override
  public List<Path> foldersRead() {
    return List.of();
  }

  @Override
  protected Counted newReport() {
    return new Counted();
  }

  @Override
  protected void process(TablePart part, TableTask task, Counted counted) throws IOException {
    task.scan(
        part,
        scan -> scope.open(task.table(), scan.setFilter(TableAdmin.keysOnly()), task.format),
        row ->
            task.format.timeOf(row.getRow()).ifPresent(millis -> counted.count(millis, periods)));
  }
}

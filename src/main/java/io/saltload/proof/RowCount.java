package io.saltload.proof;

import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TableJobs;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Counts every row of a table, and those that sit under the wrong salt. */
public final class RowCount {
  public final Spread spread;
  public final long misplaced;

  /** Salts are checked only against a layout that is given. */
  public RowCount(TableJobs jobs, @Nullable KeyLayout keys) throws IOException {
    Regions regions = jobs.table.regions();
    Counted counted =
        jobs.run(
            "count",
            new CountJob(keys),
            jobs.byRegion(regions, List.of(KeyRange.ALL), regions.plan().regions()));
    spread = Spread.of(regions, counted.tally);
    misplaced = counted.misplaced;
  }

  private static final class Counted extends TableJob.Report<Counted> {
    final Tally tally = new Tally();
    long misplaced;

    @Override
    protected void add(Counted other) {
      tally.add(other.tally);
      misplaced += other.misplaced;
    }
  }

  private static final class CountJob extends TableJob<Counted> {
    private final @Nullable KeyLayout keys;

    CountJob(@Nullable KeyLayout keys) {
      this.keys = keys;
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
    protected void process(TablePart region, TableTask task, Counted counted) throws IOException {
      task.scan(
          region,
          scan -> task.table().open(scan.setFilter(TableAdmin.keysOnly())),
          row -> {
            counted.tally.addRow(task.format, row.getRow(), region.index, 0, 0);
            counted.misplaced += keys == null || keys.isWellPlaced(row.getRow()) ? 0 : 1;
          });
    }
  }
}

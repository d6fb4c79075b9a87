package io.saltload.proof.scan;

import io.saltload.job.Job;
import io.saltload.job.Task;
import io.saltload.proof.receipt.DamageException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A job whose tasks each work through some parts of a table.
 *
 * @param <R> what it finds, of which each task has a share
 */
public abstract class TableJob<R extends TableJob.Report<R>> implements Job<TableTask.Share, R> {
  /** What a job, or one of its tasks, has found. */
  public abstract static class Report<R> {
    /** Reported and not thrown, since a task that fails is only tried again. */
    @Nullable String damage;

    protected abstract void add(R other);
  }

  /** A report that is only a number of rows. */
  public static final class Rows extends Report<Rows> {
    public long count;

    @Override
    protected void add(Rows other) {
      count += other.count;
    }
  }

  protected abstract R newReport();

  @Override
  public abstract List<Path> foldersRead();

  protected abstract void process(TablePart part, TableTask task, R report) throws IOException;

  @Override
  public final R run(TableTask.Share share, Task running) throws IOException {
    R report = newReport();
    TableTask task = new TableTask(share, running);
    try {
      for (int done = 0; done < share.parts.size(); done++) {
        running.advanced(done / (double) share.parts.size());
        process(share.parts.get(done), task, report);
      }
    } catch (DamageException e) {
      report.damage = e.getMessage();
    }
    task.flush();
    return report;
  }

  @Override
  public final Class<TableTask.Share> specType() {
    return TableTask.Share.class;
  }

  @Override
  @SuppressWarnings("unchecked") // Every report is of a final class.
  public final Class<R> reportType() {
    return (Class<R>) newReport().getClass();
  }
}

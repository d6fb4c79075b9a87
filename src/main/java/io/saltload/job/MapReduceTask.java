package io.saltload.job;

import io.saltload.internal.Futures;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;

/** A {@link Task} inside a mapper or a reducer. */
public final class MapReduceTask implements Task, Closeable {
  /** No family's name starts with a dot, so this cannot meet a folder of HFiles. */
  static final String REPORTS_FOLDER = ".reports";

  /** A task's work, which ends in its report. */
  public interface Work {
    Object run(Task task) throws IOException, InterruptedException;
  }

  private final TaskAttemptContext context;
  private final Path folder;
  private final int index;
  private final TaskTables tables;

  private MapReduceTask(TaskAttemptContext context, Path folder, int index) {
    this.context = context;
    this.folder = folder;
    this.index = index;
    tables = new TaskTables(context.getConfiguration());
  }

  /**
   * Does the work in an attempt's folder, and leaves its report there or its failure with the
   * driver.
   */
  public static void perform(TaskAttemptContext context, Path folder, int index, Work work)
      throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    try (MapReduceTask task = new MapReduceTask(context, folder, index)) {
      Codecs.activate(conf);
      Object report = work.run(task);
      TaskType type = context instanceof MapContext ? TaskType.MAP : TaskType.REDUCE;
      Json.write(folder.getFileSystem(conf), reportIn(folder, type, index), report);
    } catch (StopJobException stop) {
      new StopFlags(conf).raise(stop);
      // On a cluster, failing would only bring retries. The local runner never retries, and a
      // reducer that it has started would spin for ever once the job is killed.
      if (LocalRunner.isLocal(conf)) {
        throw stop;
      }
    } catch (IOException | RuntimeException | Error e) {
      RunningJobs.noteFailure(context, e);
      throw e;
    }
  }

  /** Returns a task's report in its own folder, or in its job's output. */
  public static Path reportIn(Path folder, TaskType type, int index) {
    return new Path(folder, REPORTS_FOLDER + "/" + type + "-" + index);
  }

  @Override
  public Configuration conf() {
    return context.getConfiguration();
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public TableStore table(TableName name) throws IOException {
    return tables.open(name);
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public void heartbeat() throws IOException {
    context.progress();
    // This is how the local runner kills a task.
    if (Thread.interrupted()) {
      throw new InterruptedIOException("The job was killed");
    }
  }

  @Override
  public void advanced(double fraction) throws IOException {
    try {
      if (context instanceof MapContext) {
        AssignmentInputFormat.advance((MapContext<?, ?, ?, ?>) context, fraction);
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  @Override
  public void close() throws IOException {
    tables.close();
  }
}

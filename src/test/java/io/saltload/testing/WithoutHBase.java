package io.saltload.testing;

import io.saltload.job.Assignment;
import io.saltload.job.Cluster;
import io.saltload.job.Job;
import io.saltload.job.MapReduceRunner;
import io.saltload.job.Progress;
import io.saltload.job.Runner;
import io.saltload.job.ShuffleJob;
import io.saltload.job.TableStore;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.TaskType;

/** Real MapReduce and file systems, for jobs that need no table. */
public final class WithoutHBase implements Cluster {
  private final Configuration conf;
  private int mapTasks;

  public WithoutHBase(Configuration conf) {
    this.conf = conf;
  }

  @Override
  public Configuration conf() {
    return conf;
  }

  @Override
  public boolean hasLabels() {
    return false;
  }

  @Override
  public Runner runner() {
    Runner real = new MapReduceRunner(conf);
    return new Runner() {
      @Override
      public long tasksFor(long onCluster) {
        return real.tasksFor(onCluster);
      }

      @Override
      public long taskHeap(TaskType type) {
        return real.taskHeap(type);
      }

      @Override
      public <S, R> List<R> run(
          String name, Job<S, R> job, List<Assignment<S>> tasks, Path output, Progress progress)
          throws IOException {
        return real.run(name, job, tasks, output, progress);
      }

      @Override
      public <S, V extends Writable, M, R> ShuffleJob.Reports<M, R> run(
          String name,
          ShuffleJob<S, V, M, R> job,
          List<Assignment<S>> tasks,
          Path output,
          Progress progress)
          throws IOException {
        mapTasks = tasks.size();
        return real.run(name, job, tasks, output, progress);
      }
    };
  }

  /** Returns how many map tasks the latest job with a shuffle had. */
  public int mapTasks() {
    return mapTasks;
  }

  @Override
  public TableStore table(TableName name) {
    throw new AssertionError("The job asks for table " + name);
  }
}

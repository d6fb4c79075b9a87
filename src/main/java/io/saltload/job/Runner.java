package io.saltload.job;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.TaskType;

/** Runs jobs. */
public interface Runner {
  /** Returns how many tasks to cut work into, given how many it deserves on a cluster. */
  long tasksFor(long onCluster);

  /** Returns about how many bytes of heap one task has. */
  long taskHeap(TaskType type);

  /**
   * Runs a task for each assignment, of which there is at least one, and returns their reports in
   * that order. The tasks' files, and nothing else, are then in {@code output}, which did not exist
   * before.
   */
  <S, R> List<R> run(
      String name, Job<S, R> job, List<Assignment<S>> tasks, Path output, Progress progress)
      throws IOException;

  /** Does the same for a job with a shuffle. The assignments are those of its map tasks. */
  <S, V extends Writable, M, R> ShuffleJob.Reports<M, R> run(
      String name,
      ShuffleJob<S, V, M, R> job,
      List<Assignment<S>> tasks,
      Path output,
      Progress progress)
      throws IOException;
}

package io.saltload.job;

import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Runs MapReduce jobs that have mappers of their own. */
public final class Jobs {
  private Jobs() {}

  public static Job create(Configuration base, String name, Path output) throws IOException {
    Job job = new MapReduceRunner(base).create(name, new JobNeeds() {}, output);
    job.setInputFormatClass(TaskInputFormat.class);
    return job;
  }

  public static void run(Job job, List<TaskSplit> splits, Progress progress, BooleanSupplier stop)
      throws IOException {
    String key = UUID.randomUUID().toString();
    job.getConfiguration().set(TaskInputFormat.PLAN_KEY, key);
    TaskInputFormat.PLANNED.put(key, splits);
    try {
      RunningJobs.run(job, progress, stop::getAsBoolean);
    } finally {
      TaskInputFormat.PLANNED.remove(key);
    }
  }

  public static void noteFailure(TaskAttemptContext task, Throwable failure) {
    RunningJobs.noteFailure(task, failure);
  }

  /** Tells Hadoop that a task lives, and ends it if the local runner has killed its job. */
  public static void heartbeat(TaskAttemptContext task) throws InterruptedException {
    task.progress();
    if (Thread.interrupted()) {
      throw new InterruptedException("The job was killed");
    }
  }
}

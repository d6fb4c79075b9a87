package io.saltload.job;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;

/** Sets up, runs and stops MapReduce jobs. */
public final class Jobs {
  private static final Set<Job> RUNNING = ConcurrentHashMap.newKeySet();

  /** The local runner only logs why a task failed, so tasks leave the cause here. */
  private static final Map<String, Throwable> LOCAL_FAILURES = new ConcurrentHashMap<>();

  private static volatile boolean stopping;

  /** Tells a running job that there is no point in going on. */
  public interface StopCheck {
    boolean shouldStop() throws IOException;
  }

  private Jobs() {}

  public static Job create(Configuration base, String name, Path output) throws IOException {
    Job job = Job.getInstance(base, "saltload " + name);
    Configuration conf = job.getConfiguration();
    LocalRunner.share(conf);
    // A store's own committer may never rename, and a task's side files need a real work folder.
    conf.set(
        PathOutputCommitterFactory.COMMITTER_FACTORY_CLASS,
        FileOutputCommitterFactory.class.getName());
    // Version 2 lets a task that dies while committing leave part of its files.
    conf.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
    // The tokens may be a scheduler's, or serve the load's next job.
    Settings.prefer(conf, MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
    // Here a refusal names the path; inside the job it would only be logged.
    output.getFileSystem(conf).mkdirs(output.getParent());
    job.setInputFormatClass(TaskInputFormat.class);
    FileOutputFormat.setOutputPath(job, output);
    if (!LocalRunner.isLocal(conf)) {
      job.setJarByClass(Jobs.class);
      TableMapReduceUtil.addHBaseDependencyJars(conf);
    }
    TableMapReduceUtil.initCredentials(job);
    return job;
  }

  /** Runs a job to its end. Returns false if the check stopped it. */
  public static boolean run(Job job, List<TaskSplit> splits, Progress progress, StopCheck check)
      throws IOException {
    try (job) {
      submit(job, splits);
      try {
        return await(job, progress, check);
      } finally {
        RUNNING.remove(job);
        LOCAL_FAILURES.remove(job.getJobID().toString());
        kill(job);
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private static void submit(Job job, List<TaskSplit> splits)
      throws IOException, InterruptedException, ClassNotFoundException {
    String key = UUID.randomUUID().toString();
    job.getConfiguration().set(TaskInputFormat.PLAN_KEY, key);
    TaskInputFormat.PLANNED.put(key, splits);
    // Under the lock, so that a signal cannot fall between submitting a job and knowing of it.
    synchronized (RUNNING) {
      try {
        requireNotStopping();
        job.submit();
        RUNNING.add(job);
      } finally {
        TaskInputFormat.PLANNED.remove(key);
      }
    }
  }

  private static boolean await(Job job, Progress progress, StopCheck check)
      throws IOException, InterruptedException {
    long pause = LocalRunner.isLocal(job.getConfiguration()) ? 20 : 500;
    while (!job.isComplete()) {
      if (check.shouldStop()) {
        return false;
      }
      progress.advanced(
          job.getNumReduceTasks() == 0
              ? job.mapProgress()
              : 0.3 * job.mapProgress() + 0.7 * job.reduceProgress());
      Thread.sleep(pause);
    }
    if (check.shouldStop()) {
      return false;
    }
    if (!job.isSuccessful()) {
      requireNotStopping();
      Throwable cause = LOCAL_FAILURES.get(job.getJobID().toString());
      String state = job.getJobState() == JobStatus.State.KILLED ? "was killed" : "failed";
      throw new IOException(
          "The job "
              + job.getJobID()
              + " "
              + state
              + ": "
              + (cause != null ? cause : diagnosis(job)),
          cause);
    }
    return true;
  }

  private static String diagnosis(Job job) throws IOException, InterruptedException {
    if (LocalRunner.isLocal(job.getConfiguration())) {
      return "pass --verbose to see why";
    }
    for (TaskCompletionEvent event : job.getTaskCompletionEvents(0, 1000)) {
      if (event.getStatus() == TaskCompletionEvent.Status.TIPFAILED
          || event.getStatus() == TaskCompletionEvent.Status.FAILED) {
        String trace = String.join("\n", job.getTaskDiagnostics(event.getTaskAttemptId()));
        String summary = trace.split("\n", 2)[0] + " (" + job.getTrackingURL() + ")";
        if (Bugs.showsOne(trace)) {
          throw Bugs.report(summary, new IOException(trace));
        }
        return summary;
      }
    }
    return job.getStatus().getFailureInfo() + " (" + job.getTrackingURL() + ")";
  }

  private static void requireNotStopping() {
    if (stopping) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER, "Stopped by a signal; the same command resumes");
    }
  }

  /** Kills the running jobs and lets no other start, as the JVM is ending. */
  public static void killAll() {
    stopping = true;
    synchronized (RUNNING) {
      RUNNING.forEach(Jobs::kill);
    }
  }

  private static void kill(Job job) {
    try {
      if (!job.isComplete()) {
        job.killJob();
      }
    } catch (IOException unreachable) {
      // The job then runs out by itself, and writes only to its own attempt's folder.
    }
  }

  /** Keeps a task's failure for the driver's message. */
  public static void noteFailure(TaskAttemptContext task, Throwable failure) {
    if (LocalRunner.isLocal(task.getConfiguration())) {
      LOCAL_FAILURES.putIfAbsent(task.getJobID().toString(), failure);
    }
  }

  /** Tells Hadoop that a task lives, and ends it if the local runner has killed its job. */
  public static void heartbeat(TaskAttemptContext task) throws InterruptedException {
    task.progress();
    if (Thread.interrupted()) {
      throw new InterruptedException("The job was killed");
    }
  }
}

package io.saltload.job;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;

/** Submits MapReduce jobs, waits for them, says why they failed, and kills them. */
public final class RunningJobs {
  private static final Set<Job> RUNNING = ConcurrentHashMap.newKeySet();

  /** The local runner only logs why a task failed, so tasks leave the cause here. */
  private static final Map<String, Throwable> LOCAL_FAILURES = new ConcurrentHashMap<>();

  private static volatile boolean stopping;

  private RunningJobs() {}

  /**
   * Runs a job to its end.
   *
   * @throws StopJobException as soon as a task has thrown one
   */
  static void run(Job job, Progress progress) throws IOException {
    try (job) {
      submit(job);
      try {
        await(job, progress);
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

  private static void submit(Job job)
      throws IOException, InterruptedException, ClassNotFoundException {
    // Under the lock, so that a signal cannot fall between submitting a job and knowing of it.
    synchronized (RUNNING) {
      requireNotStopping();
      job.submit();
      RUNNING.add(job);
    }
  }

  private static void await(Job job, Progress progress) throws IOException, InterruptedException {
    StopFlags flags = new StopFlags(job.getConfiguration());
    long shortestPause = LocalRunner.isLocal(job.getConfiguration()) ? 20 : 500;
    long start = System.nanoTime();
    while (!job.isComplete()) {
      flags.throwIfRaised();
      progress.advanced(
          job.getNumReduceTasks() == 0
              ? job.mapProgress()
              : 0.3 * job.mapProgress() + 0.7 * job.reduceProgress());
      // Asking takes a core from local tasks, so a longer job is asked less often.
      Thread.sleep(
          Math.max(shortestPause, Math.min(500, (System.nanoTime() - start) / 100_000_000)));
    }
    flags.throwIfRaised();
    if (!job.isSuccessful()) {
      requireNotStopping();
      Throwable cause = LOCAL_FAILURES.get(job.getJobID().toString());
      String state = job.getJobState() == JobStatus.State.KILLED ? "was killed" : "failed";
      Object why = cause != null ? cause : diagnosis(job);
      throw new IOException("The job " + job.getJobID() + " " + state + ": " + why, cause);
    }
  }

  private static String diagnosis(Job job) throws IOException, InterruptedException {
    if (LocalRunner.isLocal(job.getConfiguration())) {
      return "pass --verbose to see why";
    }
    for (TaskCompletionEvent event : job.getTaskCompletionEvents(0, 1000)) {
      if (event.getStatus() == TaskCompletionEvent.Status.TIPFAILED
          || event.getStatus() == TaskCompletionEvent.Status.FAILED) {
        String trace = String.join("\n", job.getTaskDiagnostics(event.getTaskAttemptId()));
        requireNewJava(trace);
        String summary = trace.split("\n", 2)[0] + " (" + job.getTrackingURL() + ")";
        if (Bugs.showsOne(trace)) {
          throw Bugs.report(summary, new IOException(trace));
        }
        return summary;
      }
    }
    requireNewJava(String.valueOf(job.getStatus().getFailureInfo()));
    return job.getStatus().getFailureInfo() + " (" + job.getTrackingURL() + ")";
  }

  private static void requireNewJava(String trace) {
    if (trace.contains("UnsupportedClassVersionError")
        || trace.contains("Unrecognized option: --add-opens")) {
      throw badOptions(
          "Saltload needs Java 11 or later, but the NodeManagers run its tasks on an older one."
              + " Name a newer one on those hosts with -Dyarn.app.mapreduce.am.env=JAVA_HOME=PATH,"
              + " and the same for mapreduce.map.env and mapreduce.reduce.env");
    }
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
      RUNNING.forEach(RunningJobs::kill);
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
  static void noteFailure(TaskAttemptContext task, Throwable failure) {
    if (LocalRunner.isLocal(task.getConfiguration())) {
      LOCAL_FAILURES.putIfAbsent(task.getJobID().toString(), failure);
    }
  }
}

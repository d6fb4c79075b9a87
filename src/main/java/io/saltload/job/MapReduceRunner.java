package io.saltload.job;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** Runs jobs on MapReduce: on YARN, or in this JVM with Hadoop's local runner. */
public final class MapReduceRunner implements Runner {
  private final Configuration base;

  public MapReduceRunner(Configuration conf) {
    base = conf;
  }

  @Override
  public long tasksFor(long onCluster) {
    return LocalRunner.isLocal(base) ? LocalRunner.count(base) : onCluster;
  }

  @Override
  public long taskHeap(TaskType type) {
    return LocalRunner.taskHeap(base, type);
  }

  @Override
  public <S, R> List<R> run(
      String name,
      io.saltload.job.Job<S, R> work,
      List<Assignment<S>> tasks,
      Path output,
      Progress progress)
      throws IOException {
    Job job = create(name, work, output);
    job.getConfiguration().set(JobMapper.JOB_CLASS_KEY, work.getClass().getName());
    job.setMapperClass(JobMapper.class);
    job.setNumReduceTasks(0);
    // A second attempt would only double the load on a slow region server.
    job.setMapSpeculativeExecution(false);
    execute(job, tasks, progress);
    List<R> reports = reports(output, TaskType.MAP, tasks.size(), work.reportType());
    dropReports(output);
    return reports;
  }

  @Override
  public <S, V extends Writable, M, R> ShuffleJob.Reports<M, R> run(
      String name,
      ShuffleJob<S, V, M, R> work,
      List<Assignment<S>> tasks,
      Path output,
      Progress progress)
      throws IOException {
    Job job = create(name, work, output);
    LocalRunner.fitSortBuffers(base, job.getConfiguration(), work.mostEmittedBytes());
    if (!LocalRunner.isLocal(base)) {
      // The stock 70% leaves too little beside it for a reducer's own work.
      Settings.prefer(job.getConfiguration(), MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, 0.5);
    }
    job.setNumReduceTasks(work.partitions());
    work.adapt(job);
    execute(job, tasks, progress);
    ShuffleJob.Reports<M, R> reports =
        new ShuffleJob.Reports<>(
            reports(output, TaskType.MAP, tasks.size(), work.mapReportType()),
            reports(output, TaskType.REDUCE, work.partitions(), work.reduceReportType()));
    dropReports(output);
    return reports;
  }

  private Job create(String name, JobNeeds work, Path output) throws IOException {
    Job job = Job.getInstance(base, "saltload " + name);
    Configuration conf = job.getConfiguration();
    LocalRunner.share(conf);
    Json.store(conf, work);
    job.setInputFormatClass(AssignmentInputFormat.class);
    commitTo(job, output);
    if (!LocalRunner.isLocal(conf)) {
      job.setJarByClass(MapReduceRunner.class);
      TableMapReduceUtil.addHBaseDependencyJars(conf);
      if (work.hfilesOf().isPresent()) {
        Codecs.ship(conf, work.hfilesOf().orElseThrow());
      }
    }
    // The tokens may be a scheduler's, or serve the load's next job.
    Settings.prefer(conf, MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
    TableMapReduceUtil.initCredentials(job);
    TokenCache.obtainTokensForNamenodes(
        job.getCredentials(), work.foldersRead().toArray(Path[]::new), conf);
    return job;
  }

  /** Tasks write their own files and no records, so only the output committer is of use. */
  private static void commitTo(Job job, Path output) throws IOException {
    Configuration conf = job.getConfiguration();
    // A store's own committer may never rename, and a task's files need a real work folder.
    conf.set(Versions.COMMITTER_FACTORY_KEY, Versions.FILE_COMMITTER_FACTORY);
    // Version 2 lets a task that dies while committing leave part of its files.
    conf.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
    conf.setBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false);
    // Here a refusal names the path; inside the job it would only be logged.
    output.getFileSystem(conf).mkdirs(output.getParent());
    LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
    FileOutputFormat.setOutputPath(job, output);
  }

  private static void execute(Job job, List<? extends Assignment<?>> tasks, Progress progress)
      throws IOException {
    Configuration conf = job.getConfiguration();
    AssignmentInputFormat.plan(conf, tasks);
    try {
      RunningJobs.run(job, progress);
    } finally {
      AssignmentInputFormat.forget(conf);
    }
  }

  private <T> List<T> reports(Path output, TaskType stage, int tasks, Class<T> type)
      throws IOException {
    FileSystem fs = output.getFileSystem(base);
    List<T> reports = new ArrayList<>();
    for (int index = 0; index < tasks; index++) {
      try {
        reports.add(Json.read(fs, MapReduceTask.reportIn(output, stage, index), type));
      } catch (FileNotFoundException e) {
        throw new IOException("Task " + index + " of " + tasks + " left no report in " + output, e);
      }
    }
    return reports;
  }

  private void dropReports(Path output) throws IOException {
    output.getFileSystem(base).delete(new Path(output, MapReduceTask.REPORTS_FOLDER), true);
  }
}

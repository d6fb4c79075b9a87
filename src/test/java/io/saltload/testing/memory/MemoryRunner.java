package io.saltload.testing.memory;

import static java.util.stream.Collectors.toList;

import io.saltload.job.Assignment;
import io.saltload.job.FrameRows;
import io.saltload.job.Job;
import io.saltload.job.JobNeeds;
import io.saltload.job.Json;
import io.saltload.job.LocalRunner;
import io.saltload.job.Progress;
import io.saltload.job.Runner;
import io.saltload.job.ShuffleJob;
import io.saltload.job.Sink;
import io.saltload.job.StopJobException;
import io.saltload.job.TableStore;
import io.saltload.job.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Runs tasks one after another in the calling thread. Jobs, specs and reports pass through JSON.
 */
final class MemoryRunner implements Runner {
  private interface Work<R> {
    R run(Task task) throws IOException;
  }

  private final MemoryCluster cluster;

  MemoryRunner(MemoryCluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public long tasksFor(long onCluster) {
    return LocalRunner.count(cluster.conf());
  }

  @Override
  public long taskHeap(TaskType type) {
    return LocalRunner.taskHeap(cluster.conf(), type);
  }

  @Override
  public <S, R> List<R> run(
      String name, Job<S, R> job, List<Assignment<S>> tasks, Path output, Progress progress)
      throws IOException {
    begin(tasks, output);
    List<R> reports = new ArrayList<>();
    for (Assignment<S> assignment : tasks) {
      S spec = copy(assignment.spec, job.specType());
      reports.add(
          perform(
              name,
              job,
              reports.size(),
              output,
              job.reportType(),
              task -> copy(job).run(spec, task)));
      progress.advanced(reports.size() / (double) tasks.size());
    }
    return reports;
  }

  @Override
  public <S, V extends Writable, M, R> ShuffleJob.Reports<M, R> run(
      String name,
      ShuffleJob<S, V, M, R> job,
      List<Assignment<S>> tasks,
      Path output,
      Progress progress)
      throws IOException {
    begin(tasks, output);
    List<List<V>> partitions =
        Stream.<List<V>>generate(ArrayList::new).limit(job.partitions()).collect(toList());
    Sink<V> shuffle = value -> partitions.get(job.partitionOf(job.headOf(value))).add(value);
    List<M> maps = new ArrayList<>();
    for (Assignment<S> assignment : tasks) {
      S spec = copy(assignment.spec, job.specType());
      maps.add(
          perform(
              name,
              job,
              maps.size(),
              output,
              job.mapReportType(),
              task -> {
                try (ShuffleJob.Mapping<M> mapping = copy(job).map(spec, task, shuffle)) {
                  return mapping.finish();
                }
              }));
    }
    List<R> reduces = new ArrayList<>();
    for (List<V> values : partitions) {
      values.sort(Comparator.comparing(job::headOf, job::compare));
      reduces.add(
          perform(
              name,
              job,
              reduces.size(),
              output,
              job.reduceReportType(),
              task -> reduce(copy(job), values, task)));
      progress.advanced(reduces.size() / (double) partitions.size());
    }
    return new ShuffleJob.Reports<>(maps, reduces);
  }

  private static <V extends Writable, R> R reduce(
      ShuffleJob<?, V, ?, R> job, List<V> values, Task task) throws IOException {
    try (ShuffleJob.Reduction<V, R> reduction = job.reduce(task)) {
      for (V value : values) {
        reduction.accept(value);
      }
      return reduction.finish();
    }
  }

  private void begin(List<?> tasks, Path output) throws IOException {
    if (tasks.isEmpty() || cluster.fs().exists(output)) {
      throw new AssertionError("A job needs a task, and a new folder: " + output);
    }
    cluster.fs().mkdirs(output);
  }

  /** An {@link Error} passes as it is, so that a test can end the whole process with one. */
  private <R> R perform(
      String job, JobNeeds needs, int index, Path output, Class<R> type, Work<R> work)
      throws IOException {
    Path folder = cluster.fs().makeQualified(new Path(output, "_temporary"));
    Configuration conf = new Configuration(cluster.conf());
    conf.setStrings(
        MemoryFileSystem.READABLE_KEY,
        Stream.concat(Stream.of(output), needs.foldersRead().stream())
            .map(Path::toString)
            .toArray(String[]::new));
    try {
      R report = copy(work.run(new MemoryTask(conf, index, folder)), type);
      cluster.files.commit(folder.toUri().getPath());
      return report;
    } catch (StopJobException stop) {
      throw stop;
    } catch (IOException | RuntimeException e) {
      throw new IOException("The job " + job + " failed: " + e, e);
    }
  }

  private static <T> T copy(T value, Class<T> type) {
    return Json.read(Json.write(value), type);
  }

  @SuppressWarnings("unchecked") // An object's class is a class of its type.
  private static <T> T copy(T job) {
    return copy(job, (Class<T>) job.getClass());
  }

  private final class MemoryTask implements Task {
    private final int index;
    private final Path folder;

    private final Configuration conf;

    MemoryTask(Configuration conf, int index, Path folder) {
      this.conf = conf;
      this.index = index;
      this.folder = folder;
    }

    @Override
    public Configuration conf() {
      return conf;
    }

    @Override
    public int index() {
      return index;
    }

    @Override
    public TableStore table(TableName name) {
      return cluster.table(name);
    }

    @Override
    public Path folder() {
      return folder;
    }

    @Override
    public void heartbeat() {}

    @Override
    public Optional<FrameRows> frameRows() {
      return Optional.ofNullable(cluster.frame)
          .filter(frame -> index < frame.partitions())
          .map(frame -> frame.compute(index));
    }
  }
}

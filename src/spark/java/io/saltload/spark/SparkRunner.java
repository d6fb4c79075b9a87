package io.saltload.spark;

import static java.util.stream.Collectors.toList;

import io.saltload.job.Assignment;
import io.saltload.job.Job;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.job.Runner;
import io.saltload.job.ShuffleJob;
import io.saltload.write.InputChangedException;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/**
 * Runs jobs on Spark's executors. The map tasks of a job with a shuffle read the DataFrame, a
 * partition each.
 */
final class SparkRunner implements Runner {
  /** More reducers than this would only leave a small load's regions with many small files. */
  private static final int MOST_SPARE_TASKS = 10;

  private final SparkFrame frame;
  private final JavaSparkContext spark;
  private final Configuration conf;

  SparkRunner(SparkFrame frame, Configuration conf) {
    this.frame = frame;
    this.conf = conf;
    spark = frame.spark;
  }

  @Override
  public long tasksFor(long onCluster) {
    return Math.max(onCluster, Math.min(spark.defaultParallelism(), MOST_SPARE_TASKS));
  }

  @Override
  public long taskHeap(TaskType type) {
    if (spark.isLocal()) {
      return Runtime.getRuntime().maxMemory() / spark.defaultParallelism();
    }
    // The list has the driver too.
    int executors = Math.max(1, spark.sc().statusTracker().getExecutorInfos().length - 1);
    return ((long) spark.sc().executorMemory() << 20)
        / spark
            .getConf()
            .getInt("spark.executor.cores", Math.max(1, spark.defaultParallelism() / executors));
  }

  @Override
  public <S, R> List<R> run(
      String name, Job<S, R> job, List<Assignment<S>> tasks, Path output, Progress progress)
      throws IOException {
    Attempts attempts = new Attempts(spark, conf, job, output);
    Shipped<Job<S, R>> shipped = new Shipped<>(job);
    JavaRDD<String> outcomes =
        spark
            .parallelize(specsOf(tasks), tasks.size())
            .mapPartitionsWithIndex(
                (index, spec) -> {
                  try (SparkTask task = attempts.begin(index, null)) {
                    return List.of(
                            task.end(
                                shipped
                                    .get()
                                    .run(Json.read(spec.next(), shipped.get().specType()), task)))
                        .iterator();
                  }
                },
                false);
    try {
      return attempts.commit(
          conf, outcomesIn(SparkJobs.collect(name, outcomes, progress)), job.reportType());
    } finally {
      attempts.discard(conf);
    }
  }

  @Override
  public <S, V extends Writable, M, R> ShuffleJob.Reports<M, R> run(
      String name,
      ShuffleJob<S, V, M, R> job,
      List<Assignment<S>> tasks,
      Path output,
      Progress progress)
      throws IOException {
    Attempts attempts = new Attempts(spark, conf, job, output);
    CollectionAccumulator<String> maps = spark.sc().collectionAccumulator();
    try {
      Shuffle<S, V, M, R> shuffle = new Shuffle<>(job, attempts);
      JavaRDD<Tuple2<byte[], byte[]>> emitted = shuffle.map(frame.rows(), specsOf(tasks), maps);
      List<String> reduces = SparkJobs.collect(name, shuffle.reduce(emitted), progress);
      if (outcomesIn(maps.value()).stream()
              .mapToInt(outcome -> outcome.stageAttempt)
              .distinct()
              .count()
          > 1) {
        // An earlier stage may have dealt its rows out anew since some tasks read theirs, so all
        // read again.
        SparkJobs.collect("check the DataFrame", emitted.filter(value -> false), progress);
      }
      return new ShuffleJob.Reports<>(
          attempts.commit(conf, oneOfEach(job, outcomesIn(maps.value())), job.mapReportType()),
          attempts.commit(conf, outcomesIn(reduces), job.reduceReportType()));
    } finally {
      attempts.discard(conf);
    }
  }

  /**
   * A map task runs again when its output is lost. If it then has other rows, those of all tasks
   * together may be no computation's.
   */
  private static <M> List<Attempts.Outcome> oneOfEach(
      ShuffleJob<?, ?, M, ?> job, List<Attempts.Outcome> outcomes) throws InputChangedException {
    ToLongFunction<Attempts.Outcome> content =
        outcome -> job.contentOf(Json.read(outcome.report, job.mapReportType()));
    SortedMap<Integer, Attempts.Outcome> byTask = new TreeMap<>();
    for (Attempts.Outcome outcome : outcomes) {
      Attempts.Outcome other = byTask.put(outcome.index, outcome);
      if (other != null && content.applyAsLong(other) != content.applyAsLong(outcome)) {
        throw new InputChangedException(
            "The DataFrame had other rows in its partition "
                + outcome.index
                + " when Spark computed that again, so this run loaded no row. To keep it from"
                + " changing, checkpoint it first");
      }
    }
    return List.copyOf(byTask.values());
  }

  private static <S> List<String> specsOf(List<Assignment<S>> tasks) {
    return tasks.stream().map(task -> Json.write(task.spec)).collect(toList());
  }

  private static List<Attempts.Outcome> outcomesIn(List<String> texts) {
    return texts.stream().map(text -> Json.read(text, Attempts.Outcome.class)).collect(toList());
  }
}

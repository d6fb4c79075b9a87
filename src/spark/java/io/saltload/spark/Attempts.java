package io.saltload.spark;

import static java.util.stream.Collectors.toList;

import io.saltload.job.FrameRows;
import io.saltload.job.JobNeeds;
import io.saltload.job.Json;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the attempts at a job's tasks work: each in a folder of its own, beside the job's output.
 * The driver moves in the files of those that count, so one that is lost or late changes nothing.
 */
final class Attempts implements Serializable {
  private static final long serialVersionUID = 1;

  /** What an attempt that has finished leaves. It travels as JSON. */
  static final class Outcome {
    final int index;
    final long attempt;

    /**
     * Spark tries a stage again once it has lost a shuffle's files, which it then computes anew.
     */
    final int stageAttempt;

    final String report;

    /** By their paths in its folder. */
    final List<String> files = new ArrayList<>();

    Outcome(int index, TaskContext task, Object report) {
      this.index = index;
      attempt = task.taskAttemptId();
      stageAttempt = task.stageAttemptNumber();
      this.report = Json.write(report);
    }
  }

  private final TaskSettings settings;
  private final URI output;

  Attempts(JavaSparkContext spark, Configuration conf, JobNeeds job, Path output)
      throws IOException {
    FileSystem fs = output.getFileSystem(conf);
    this.output = fs.makeQualified(output).toUri();
    fs.mkdirs(output);
    fs.mkdirs(root());
    settings =
        new TaskSettings(
            spark,
            conf,
            Stream.concat(Stream.of(output), job.foldersRead().stream()).collect(toList()));
  }

  private Path root() {
    return new Path(output).suffix(".attempts");
  }

  private Path folderOf(long attempt) {
    return new Path(root(), Long.toString(attempt));
  }

  /** Begins the attempt that this thread of an executor is to make. */
  SparkTask begin(int index, @Nullable FrameRows rows) throws IOException {
    TaskContext context = TaskContext.get();
    return new SparkTask(settings.open(), context, index, folderOf(context.taskAttemptId()), rows);
  }

  /** Moves the attempts' files into the output, and returns their reports. */
  <R> List<R> commit(Configuration conf, List<Outcome> outcomes, Class<R> type) throws IOException {
    FileSystem fs = FileSystem.get(output, conf);
    Set<Path> made = new HashSet<>();
    for (Outcome outcome : outcomes) {
      for (String file : outcome.files) {
        Path inside = new Path(null, null, "./" + file);
        Path from = new Path(folderOf(outcome.attempt), inside);
        Path to = new Path(new Path(output), inside);
        if (made.add(to.getParent())) {
          fs.mkdirs(to.getParent());
        }
        if (!fs.exists(from) || !fs.rename(from, to)) {
          throw new IOException(
              "Cannot move a task's file "
                  + from
                  + "; the driver, the executors and HBase must all see --work-dir");
        }
      }
    }
    return outcomes.stream().map(outcome -> Json.read(outcome.report, type)).collect(toList());
  }

  void discard(Configuration conf) throws IOException {
    FileSystem.get(output, conf).delete(root(), true);
  }
}

package io.saltload.spark;

import io.saltload.job.FrameRows;
import io.saltload.job.Json;
import io.saltload.job.TableStore;
import io.saltload.job.Task;
import io.saltload.job.TaskTables;
import io.saltload.write.WorkDir;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.jspecify.annotations.Nullable;

/** One attempt at a {@link Task}, in an executor. */
final class SparkTask implements Task, Closeable {
  private final Configuration conf;
  private final TaskContext context;
  private final int index;
  private final Path folder;
  private final @Nullable FrameRows rows;
  private final TaskTables tables;

  SparkTask(
      Configuration conf, TaskContext context, int index, Path folder, @Nullable FrameRows rows) {
    this.conf = conf;
    this.context = context;
    this.index = index;
    this.folder = folder;
    this.rows = rows;
    tables = new TaskTables(conf);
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
  public TableStore table(TableName name) throws IOException {
    return tables.open(name);
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public Optional<FrameRows> frameRows() {
    return Optional.ofNullable(rows);
  }

  @Override
  public void heartbeat() {
    if (context.isInterrupted()) {
      throw new TaskKilledException();
    }
  }

  /** Returns its outcome as JSON. Its files are closed by now. */
  String end(Object report) throws IOException {
    Attempts.Outcome outcome = new Attempts.Outcome(index, context, report);
    addFiles(folder, "", outcome.files);
    return Json.write(outcome);
  }

  private void addFiles(Path parent, String prefix, List<String> files) throws IOException {
    for (FileStatus child : WorkDir.children(parent.getFileSystem(conf), parent)) {
      String name = prefix + child.getPath().getName();
      if (child.isDirectory()) {
        addFiles(child.getPath(), name + "/", files);
      } else {
        files.add(name);
      }
    }
  }

  @Override
  public void close() throws IOException {
    tables.close();
  }
}

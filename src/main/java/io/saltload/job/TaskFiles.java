package io.saltload.job;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** A task's side files. They pass through the output committer, so only one attempt's count. */
public final class TaskFiles {
  /** No family's name starts with a dot, so this cannot meet a folder of HFiles. */
  public static final String FOLDER = ".tasks";

  private final FileSystem fs;
  private final Path folder;

  /** Works in a job's output folder, or in a task's part of it. */
  public TaskFiles(Configuration conf, Path output) throws IOException {
    fs = output.getFileSystem(conf);
    folder = new Path(output, FOLDER);
  }

  public static TaskFiles of(TaskInputOutputContext<?, ?, ?, ?> task)
      throws IOException, InterruptedException {
    return new TaskFiles(task.getConfiguration(), FileOutputFormat.getWorkOutputPath(task));
  }

  public DataOutputStream create(String name) throws IOException {
    return new DataOutputStream(new BufferedOutputStream(fs.create(new Path(folder, name))));
  }

  public DataInputStream open(String name) throws IOException {
    return new DataInputStream(new BufferedInputStream(fs.open(new Path(folder, name))));
  }

  public void write(String name, Object report) throws IOException {
    Json.write(fs, new Path(folder, name), report);
  }

  /** Reads the reports whose names start with {@code prefix}, in order of name, and counts them. */
  public <T> int readAll(String prefix, Class<T> type, Consumer<T> reader) throws IOException {
    FileStatus[] files = fs.listStatus(folder, path -> path.getName().startsWith(prefix));
    Arrays.sort(files);
    for (FileStatus file : files) {
      reader.accept(Json.read(fs, file.getPath(), type));
    }
    return files.length;
  }

  /** Moves a folder of these files to where it outlives the job's output, if a task has made it. */
  public void moveOut(String name, Path target) throws IOException {
    Path source = new Path(folder, name);
    if (fs.exists(source) && !(fs.mkdirs(target.getParent()) && fs.rename(source, target))) {
      throw new IOException("Cannot move " + source + " to " + target);
    }
  }
}

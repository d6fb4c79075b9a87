package io.saltload.build;

import io.saltload.internal.Futures;
import io.saltload.job.Task;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * The writer of {@link HFileOutputFormat2}, for a task of any runner. Each family gets a folder.
 */
final class StockWriter implements Closeable {
  private static final String TABLE_KEY = "hbase.mapreduce.hfileoutputformat.table.name";

  private final ImmutableBytesWritable unusedKey = new ImmutableBytesWritable();
  private final TaskAttemptContext context;
  private final RecordWriter<ImmutableBytesWritable, Cell> writer;

  /**
   * Returns the settings that give a task's writers the families' compression, encoding, block size
   * and bloom filter.
   */
  static Map<String, String> settingsFor(TableDescriptor table) throws IOException {
    // On a scratch job, as the call also packs up jars, which the runner has seen to.
    Job scratch = Job.getInstance(new Configuration(false));
    HFileOutputFormat2.configureIncrementalLoadMap(scratch, table);
    return scratch.getConfiguration().getValByRegex("hfileoutputformat");
  }

  StockWriter(Task task, Path folder, String table) throws IOException {
    Configuration conf = new Configuration(task.conf());
    conf.setIfUnset(TABLE_KEY, table);
    // Its caller ends each file, so that it knows the rows of each.
    conf.setLong(HConstants.HREGION_MAX_FILESIZE, Long.MAX_VALUE);
    // Placing blocks near a region's server costs a connection for each file, and only HDFS can.
    if (!"hdfs".equals(folder.toUri().getScheme())) {
      conf.setBoolean(HFileOutputFormat2.LOCALITY_SENSITIVE_CONF_KEY, false);
    }
    context =
        new TaskAttemptContextImpl(
            conf, new TaskAttemptID("saltload", 0, TaskType.REDUCE, task.index(), 0));
    try {
      writer = new IntoFolder(folder).getRecordWriter(context);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  /** Takes cells in HBase's order. */
  void write(Cell cell) throws IOException {
    try {
      writer.write(unusedKey, cell);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      writer.close(context);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  /** The format asks a committer only where to write. Committing is left to the runner. */
  private static final class IntoFolder extends HFileOutputFormat2 {
    private final Path folder;

    IntoFolder(Path folder) {
      this.folder = folder;
    }

    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext context)
        throws IOException {
      return new FileOutputCommitter(null, context) {
        @Override
        public Path getWorkPath() {
          return folder;
        }
      };
    }
  }
}

package io.saltload.proof;

import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.jspecify.annotations.Nullable;

/** A task that scans its key ranges through the region servers and leaves a report. */
public abstract class ScanMapper extends Mapper<NullWritable, Text, NullWritable, NullWritable> {
  static final String REPORT_PREFIX = "scan-";

  static final String KEPT_FOLDER = "kept";
  static final String TABLE_KEY = "saltload.scan.table";

  protected Table table;
  private Context task;
  private @Nullable BufferedMutator changes;
  private Connection connection;

  /** Takes each row of a scan. */
  protected interface RowVisitor {
    void visit(Result row) throws IOException, InterruptedException;
  }

  protected abstract void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException;

  /** Returns what the driver is to learn, once all items are done. */
  protected abstract Object report();

  @Override
  protected void setup(Context context) throws IOException {
    task = context;

    connection = ConnectionFactory.createConnection(context.getConfiguration());
    table = connection.getTable(TableName.valueOf(context.getConfiguration().get(TABLE_KEY)));
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    try {
      super.run(context);
      leave(context, report());
    } catch (IOException | RuntimeException | Error e) {
      Jobs.noteFailure(context, e);
      throw e;
    }
  }

  static void leave(TaskInputOutputContext<?, ?, ?, ?> task, Object report)
      throws IOException, InterruptedException {
    TaskFiles.of(task).write(REPORT_PREFIX + task.getTaskAttemptID().getTaskID().getId(), report);
  }

  @Override
  protected void map(NullWritable none, Text item, Context context)
      throws IOException, InterruptedException {
    process(Json.read(item.toString(), ScanItem.class), context.getConfiguration());
  }

  /** Visits the rows of an item's ranges, with each scan opened as given. */
  protected final void scan(ScanItem item, Opener opener, RowVisitor visitor)
      throws IOException, InterruptedException {
    for (KeyRange range : item.ranges) {
      Jobs.heartbeat(task);
      // Rows read once should not push the table's hot blocks out of the cache.
      // A cursor is how a server that has found nothing for a while shows that it is still looking.
      Scan scan = range.scan().setCacheBlocks(false).setNeedCursorResult(true);
      try (ResultScanner scanner = opener.open(scan)) {
        for (Result row = scanner.next(); row != null; row = scanner.next()) {
          Jobs.heartbeat(task);
          if (!row.isCursor()) {
            visitor.visit(row);
          }
        }
      }
    }
  }

  /** Narrows a scan, and opens it. */
  protected interface Opener {
    ResultScanner open(Scan scan) throws IOException;
  }

  protected final void showLife() {
    task.progress();
  }

  /** Sends a change by the time that the task ends. */
  protected final void send(Mutation change) throws IOException {
    if (changes == null) {
      changes = connection.getBufferedMutator(table.getName());
    }
    changes.mutate(change);
  }

  /** Creates a file that the driver may keep. */
  protected final OutputStream keep(String name) throws IOException, InterruptedException {
    return TaskFiles.of(task).create(KEPT_FOLDER + "/" + name);
  }

  @Override
  protected void cleanup(Context context) throws IOException {
    if (changes != null) {
      changes.close();
    }
    table.close();
    connection.close();
  }
}

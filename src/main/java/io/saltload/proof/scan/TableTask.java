package io.saltload.proof.scan;

import io.saltload.internal.Scans;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.TableStore;
import io.saltload.job.Task;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;

/** What a task of a {@link TableJob} can do. */
public final class TableTask {
  private static final long BATCH_BYTES = 2 << 20;

  /** One task's parts of a table. */
  public static final class Share {
    final String table;
    final KeyFormat format;
    final List<TablePart> parts = new ArrayList<>();

    Share(TableName table, KeyFormat format) {
      this.table = table.getNameAsString();
      this.format = format;
    }
  }

  /** Takes each row of a scan. */
  public interface RowVisitor {
    void visit(Result row) throws IOException;
  }

  public final Configuration conf;
  public final KeyFormat format;
  private final TableName name;
  private final Task task;
  private final List<Mutation> changes = new ArrayList<>();
  private long changedBytes;

  TableTask(Share share, Task task) {
    this.task = task;
    conf = task.conf();
    format = share.format;
    name = TableName.valueOf(share.table);
  }

  public TableStore table() throws IOException {
    return task.table(name);
  }

  /** Visits the rows of a part's ranges. The opener may narrow each scan first. */
  public void scan(TablePart part, Scans opener, RowVisitor visitor) throws IOException {
    for (KeyRange range : part.ranges) {
      task.heartbeat();
      // Rows read once should not push the table's hot blocks out of the cache.
      // A cursor is how a server that has found nothing for a while shows that it is still looking.
      try (ResultScanner scanner =
          opener.open(range.scan().setCacheBlocks(false).setNeedCursorResult(true))) {
        for (Result row = scanner.next(); row != null; row = scanner.next()) {
          task.heartbeat();
          if (!row.isCursor()) {
            visitor.visit(row);
          }
        }
      }
    }
  }

  public void heartbeat() throws IOException {
    task.heartbeat();
  }

  /** Sends a change by the time that the task ends. */
  public void send(Mutation change) throws IOException {
    changes.add(change);
    changedBytes += change.heapSize();
    if (changedBytes >= BATCH_BYTES) {
      flush();
    }
  }

  void flush() throws IOException {
    if (!changes.isEmpty()) {
      table().send(changes);
    }
    changes.clear();
    changedBytes = 0;
  }

  /** Creates the file in which the job keeps what it has for a part. */
  public OutputStream create(TablePart part) throws IOException {
    Path file = new Path(task.folder(), Integer.toString(part.index));
    return file.getFileSystem(conf).create(file);
  }
}

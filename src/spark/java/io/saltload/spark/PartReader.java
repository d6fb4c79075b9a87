package io.saltload.spark;

import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.client.ScanQuery;
import io.saltload.write.TableOptions;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Reads one part of a query in an executor. */
final class PartReader implements FlatMapFunction<String, InternalRow> {
  private static final long serialVersionUID = 1;

  private final TaskSettings settings;
  private final String table;
  private final @Nullable Integer buckets;
  private final TableColumn[] columns;

  PartReader(TaskSettings settings, TableOptions table, List<TableColumn> columns) {
    this.settings = settings;
    this.table = table.name.getNameAsString();
    buckets = table.buckets;
    this.columns = columns.toArray(TableColumn[]::new);
  }

  /** A query with a limit stops early, so all is closed as the task ends, the last first. */
  @SuppressWarnings("StreamResourceLeak")
  @Override
  public Iterator<InternalRow> call(String query) throws IOException {
    TaskContext task = TaskContext.get();
    Connection connection = ConnectionFactory.createConnection(settings.open());
    task.addTaskCompletionListener(
        (TaskCompletionListener) ended -> IOUtils.closeQuietly(connection));
    SaltedRows rows = SaltedRows.open(connection, table, buckets);
    task.addTaskCompletionListener((TaskCompletionListener) ended -> rows.close());
    Stream<DecodedRow> found = rows.scan(ScanQuery.parse(query));
    task.addTaskCompletionListener((TaskCompletionListener) ended -> found.close());
    return found.map(row -> convert(row, task)).iterator();
  }

  private InternalRow convert(DecodedRow row, TaskContext task) {
    if (task.isInterrupted()) {
      throw new TaskKilledException();
    }
    task.taskMetrics().inputMetrics().incRecordsRead(1);
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns[i].valueIn(row);
    }
    return new GenericInternalRow(values);
  }
}

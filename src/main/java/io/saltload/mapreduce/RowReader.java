package io.saltload.mapreduce;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.Futures;
import io.saltload.table.SaltedTable;
import io.saltload.table.TableRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Reads one split, in the query's order. */
final class RowReader extends RecordReader<Text, TableRow> {
  private static final long PULSE_SECONDS = 5;

  private final ScheduledExecutorService pulse =
      Executors.newSingleThreadScheduledExecutor(Futures.daemons("saltload-pulse"));
  private @Nullable Connection connection;
  private @Nullable SaltedTable table;
  private @Nullable Stream<TableRow> stream;
  private Iterator<TableRow> rows = Collections.emptyIterator();
  private @Nullable TableRow current;
  private volatile boolean waiting = true;
  private boolean ended;

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It runs until close.
  public void initialize(InputSplit split, TaskAttemptContext task) throws IOException {
    // A filter may find nothing for longer than a task may be silent. HBase's own time limits still
    // hold.
    pulse.scheduleWithFixedDelay(
        () -> {
          if (waiting) {
            task.progress();
          }
        },
        PULSE_SECONDS,
        PULSE_SECONDS,
        TimeUnit.SECONDS);
    Configuration conf = task.getConfiguration();
    connection = SaltedTableInputFormat.connect(conf);
    table = SaltedTableInputFormat.open(connection, conf);
    stream =
        table.scan(
            SaltedTableInputFormat.queryIn(conf)
                .within(((KeyRangeSplit) split).range())
                .uncached());
    rows = stream.iterator();
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    waiting = true;
    try {
      ended = !rows.hasNext();
      current = ended ? null : rows.next();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } finally {
      waiting = false;
    }
    if (current != null) {
      // Decoded now, since Kryo copies a row's fields as it finds them.
      current.columns();
    }
    return !ended;
  }

  @Override
  public Text getCurrentKey() {
    return new Text(getCurrentValue().key());
  }

  @Override
  public TableRow getCurrentValue() {
    return requireNonNull(current);
  }

  @Override
  public float getProgress() {
    return ended ? 1 : 0;
  }

  @Override
  public void close() throws IOException {
    pulse.shutdownNow();
    Optional.ofNullable(stream).ifPresent(Stream::close);
    Optional.ofNullable(table).ifPresent(SaltedTable::close);
    if (connection != null) {
      connection.close();
    }
  }
}

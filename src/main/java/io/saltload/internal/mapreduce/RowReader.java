package io.saltload.internal.mapreduce;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.Futures;
import io.saltload.internal.client.ScanQuery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Reads one split, in the query's order. */
public final class RowReader<R> extends RecordReader<Text, R> {
  private static final long PULSE_SECONDS = 5;

  /** Scans a job's table. Closing the stream closes all but the connection. */
  public interface Scanner<R> {
    Stream<R> scan(Connection connection, JobQuery job, ScanQuery query) throws IOException;
  }

  private final Scanner<R> scanner;
  private final Function<R, String> keyOf;

  private final ScheduledExecutorService pulse =
      Executors.newSingleThreadScheduledExecutor(Futures.daemons("saltload-pulse"));
  private @Nullable Connection connection;

  private @Nullable Stream<R> stream;
  private Iterator<R> rows = Collections.emptyIterator();
  private @Nullable R current;
  private volatile boolean waiting = true;
  private boolean ended;

  public RowReader(Scanner<R> scanner, Function<R, String> keyOf) {
    this.scanner = scanner;
    this.keyOf = keyOf;
  }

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
    JobQuery job = new JobQuery(task.getConfiguration());
    connection = job.connect();
    stream =
        scanner.scan(connection, job, job.query.within(((KeyRangeSplit) split).range()).uncached());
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

    return !ended;
  }

  @Override
  public Text getCurrentKey() {
    return new Text(keyOf.apply(getCurrentValue()));
  }

  @Override
  public R getCurrentValue() {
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

    if (connection != null) {
      connection.close();
    }
  }
}

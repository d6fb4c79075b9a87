package io.saltload.internal.client;

import static java.util.Objects.requireNonNull;

import io.saltload.SaltloadException;
import io.saltload.internal.layout.TableLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.Queue;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Gives out rows only once the table's descriptor is seen to be the one that they were read by. A
 * load or an undo may change a column's type at any time, and a cell does not say which it has. So
 * this reads some rows and then asks; if the descriptor has changed, it reads those rows again.
 */
final class CheckedRead extends Spliterators.AbstractSpliterator<DecodedRow> {
  private static final int FIRST_BATCH_ROWS = 64;
  private static final int MOST_BATCH_ROWS = 10_000;
  private static final long MOST_BATCH_BYTES = 2 << 20;

  /** Reads a query's rows, taking the table to be as a descriptor says. */
  interface Reader {
    Stream<DecodedRow> read(TableDescriptor descriptor, ScanQuery query) throws IOException;
  }

  private final OpenTable table;
  private final Reader reader;
  private final Queue<DecodedRow> batch = new ArrayDeque<>();
  private TableDescriptor readBy;
  private Stream<DecodedRow> stream = Stream.empty();
  private Iterator<DecodedRow> rows = Collections.emptyIterator();

  private final ScanQuery query;

  private @Nullable DecodedRow last;
  private long given;
  private int batchRows;
  private boolean checked;
  private boolean ended;

  private CheckedRead(OpenTable table, ScanQuery query, Reader reader) throws IOException {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.table = table;
    this.query = query;
    this.reader = reader;
    readBy = table.known();
    // A page is one batch.
    batchRows = query.limit <= MOST_BATCH_ROWS ? MOST_BATCH_ROWS : FIRST_BATCH_ROWS;
    try {
      start(readBy);
    } catch (SaltloadException misfit) {
      // The query may fit the table as it is now.
      start(table.current());
    }
  }

  static Stream<DecodedRow> stream(OpenTable table, ScanQuery query, Reader reader)
      throws IOException {
    CheckedRead read = new CheckedRead(table, query, reader);
    return StreamSupport.stream(read, false).onClose(() -> read.stream.close());
  }

  /** Returns what a reader of at most one row gives. */
  static Optional<DecodedRow> only(OpenTable table, ScanQuery query, Reader reader)
      throws IOException {
    try (Stream<DecodedRow> rows = stream(table, query, reader)) {
      return rows.findFirst();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  @Override
  public boolean tryAdvance(Consumer<? super DecodedRow> action) {
    try {
      while (!checked || (batch.isEmpty() && !ended)) {
        readBatch();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (batch.isEmpty()) {
      return false;
    }
    last = batch.remove();
    given++;
    action.accept(last);
    return true;
  }

  private void readBatch() throws IOException {
    checked = false;
    long bytes = 0;
    while (batch.size() < batchRows && bytes < MOST_BATCH_BYTES && rows.hasNext()) {
      DecodedRow row = rows.next();
      batch.add(row);
      bytes += row.size();
    }
    ended = batch.size() < batchRows && bytes < MOST_BATCH_BYTES;
    batchRows = Math.min(4 * batchRows, MOST_BATCH_ROWS);
    TableDescriptor current = table.current();
    if (current.equals(readBy)) {
      checked = true;
    } else {
      start(current);
    }
  }

  /** Starts after the last row that was given out. */
  private void start(TableDescriptor descriptor) throws IOException {
    if (last != null && !TableLayout.idOf(descriptor).equals(TableLayout.idOf(readBy))) {
      throw new IOException(
          "Table " + table.name + " was dropped and made anew during a scan; scan it again");
    }
    Stream<DecodedRow> rest =
        given == query.limit
            ? Stream.empty()
            : reader.read(
                descriptor,
                last == null ? query : query.after(last.key()).limit(query.limit - given));
    stream.close();
    stream = rest;
    rows = rest.iterator();
    readBy = descriptor;
    batch.clear();
  }
}

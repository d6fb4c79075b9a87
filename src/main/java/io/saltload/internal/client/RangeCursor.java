package io.saltload.internal.client;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.Futures;
import io.saltload.internal.layout.KeyRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/**
 * Reads one key range in batches, fetching the next while this one is used. Each batch is a scan of
 * its own, so a slow reader holds no scanner that could time out.
 */
final class RangeCursor {
  private static final int MOST_ROWS = 10_000;
  private static final int CELL_OVERHEAD_BYTES = 48;

  private final OpenTable source;
  private final RowDecoder decoder;
  private final long batchBytes;
  private Iterator<Result> batch = Collections.emptyIterator();
  private @Nullable Future<Batch> fetching;
  private @Nullable Batch ahead;
  private Result current = Result.EMPTY_RESULT;

  RangeCursor(
      OpenTable source, RowDecoder decoder, KeyRange range, int firstRows, long batchBytes) {
    this.source = source;
    this.decoder = decoder;
    this.batchBytes = batchBytes;
    fetching = source.threads.submit(() -> fetch(range, firstRows));
  }

  Result current() {
    return current;
  }

  /** Moves to the next row, and returns whether there is one. */
  boolean advance() throws IOException {
    // Not as soon as a batch arrives: a short page needs no second one from most buckets.
    if (ahead != null && (!batch.hasNext() || --ahead.rowsUntilPrefetch <= 0)) {
      Batch last = ahead;
      KeyRange rest = requireNonNull(last.rest);
      int rows = last.nextRows;
      fetching = source.threads.submit(() -> fetch(rest, rows));
      ahead = null;
    }
    if (!batch.hasNext() && fetching != null) {
      Batch fetched = Futures.get(fetching);
      fetching = null;
      batch = fetched.rows.iterator();
      ahead = fetched.rest == null ? null : fetched;
    }
    if (!batch.hasNext()) {
      return false;
    }
    current = batch.next();
    return true;
  }

  void cancel() {
    if (fetching != null) {
      fetching.cancel(false);
    }
  }

  private Batch fetch(KeyRange range, int rows) throws IOException {
    Scan scan =
        new Scan()
            .setLimit(rows)
            .setCaching(rows)
            .setMaxResultSize(2 * batchBytes)
            .setReadType(Scan.ReadType.PREAD);
    Batch fetched = new Batch();
    long bytes = 0;
    try (Table table = source.connection.getTable(source.name);
        ResultScanner scanner = decoder.open(table, range, scan)) {
      while (fetched.rows.size() < rows && bytes < batchBytes) {
        Result row = scanner.next();
        if (row == null) {
          return fetched;
        }
        fetched.rows.add(row);
        bytes += bytesOf(row);
      }
    }
    int count = fetched.rows.size();
    byte[] last = fetched.rows.get(count - 1).getRow();
    KeyRange rest = range.intersect(decoder.beyond(last));
    fetched.rest = rest.isEmpty() ? null : rest;
    // Aim a little under the byte bound, so that the row limit ends the batch and one call serves
    // it.
    fetched.nextRows =
        (int)
            Math.max(
                1, Math.min(Math.min(8.0 * rows, MOST_ROWS), 0.9 * count * batchBytes / bytes));
    fetched.rowsUntilPrefetch = count / 2 + 1;
    return fetched;
  }

  static long bytesOf(Result row) {
    long bytes = 0;
    for (Cell cell : row.rawCells()) {
      bytes += cell.getSerializedSize() + CELL_OVERHEAD_BYTES;
    }
    return bytes;
  }

  private static final class Batch {
    final List<Result> rows = new ArrayList<>();
    @Nullable KeyRange rest;
    int nextRows;
    int rowsUntilPrefetch;
  }
}

package io.saltload.build.changes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.job.Task;
import io.saltload.ledger.WriteDigest;
import io.saltload.proof.receipt.Births;
import io.saltload.proof.receipt.Clears;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.RecordList;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/**
 * Lists the single cells that a reducer's part of a load clears. It asks the table which cells a
 * withdrawn record still has.
 */
public final class ClearWriter implements Closeable {
  public static final String FOLDER = ".clears";
  private static final int ROWS_AT_ONCE = 1000;

  /** A row with the columns of its nulls, or else the record that is withdrawn. */
  private static final class Waiting {
    final byte[] key;
    final long[] columns;
    final RecordList.@Nullable Entry withdrawn;

    Waiting(byte[] key, long[] columns, RecordList.@Nullable Entry withdrawn) {
      this.key = key;
      this.columns = columns;
      this.withdrawn = withdrawn;
    }
  }

  public final WriteDigest.Cleared sum = new WriteDigest.Cleared();
  private final Task task;
  private final TableName table;

  private final long timestamp;
  private final Births.@Nullable Finder births;
  private final Set<Long> loads;
  private final List<Waiting> waiting = new ArrayList<>();
  private Clears.@Nullable Writer file;

  public ClearWriter(
      Task task, TableName table, long timestamp, Births.@Nullable Finder births, Set<Long> loads) {
    this.loads = loads;
    this.task = task;
    this.table = table;

    this.timestamp = timestamp;
    this.births = births;
  }

  /** Like {@link #withdraw}, takes rows in key order. */
  public void clear(byte[] key, long[] columns) throws IOException {
    add(new Waiting(key, columns, null));
  }

  public void withdraw(byte[] key, RecordList.Entry record) throws IOException {

    sum.records++;
    sum.span = sum.span.hull(record.time());
    add(new Waiting(key, new long[0], record));
  }

  private void add(Waiting row) throws IOException {
    waiting.add(row);
    if (waiting.size() == ROWS_AT_ONCE) {
      flush();
    }
  }

  public void flush() throws IOException {
    List<Get> gets =
        waiting.stream()
            .filter(row -> row.withdrawn != null)
            .map(row -> new Get(row.key).setFilter(new KeyOnlyFilter()).setCacheBlocks(false))
            .collect(toList());
    Iterator<Result> stored =
        gets.isEmpty() ? Collections.emptyIterator() : task.table(table).get(gets).iterator();
    for (Waiting row : waiting) {
      long[] columns = row.withdrawn == null ? row.columns : cellsOf(row.withdrawn, stored.next());
      sum.rows += row.withdrawn != null && columns.length > 0 ? 1 : 0;
      sum.cells += columns.length;
      file().add(row.key, columns);
    }
    waiting.clear();
  }

  /**
   * Returns none if a later write has touched the row. Cells from before the record came are not
   * its own, nor are other clients'.
   */
  private long[] cellsOf(RecordList.Entry record, Result row) throws IOException {
    LongStream.Builder columns = LongStream.builder();
    for (Cell cell : row.isEmpty() ? new Cell[0] : row.rawCells()) {
      long born = requireNonNull(births).of(row.getRow(), cell);
      if (born > record.last) {
        return new long[0];
      }
      if (born >= record.first && loads.contains(born)) {
        columns.add(Digests.column(cell));
      }
    }
    return columns.build().toArray();
  }

  private Clears.Writer file() throws IOException {
    if (file == null) {
      Path path = new Path(task.folder(), FOLDER + "/" + task.index());
      file =
          new Clears.Writer(path.getFileSystem(task.conf()).create(path), timestamp, task.index());
      sum.parts.add(task.index());
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    Closeable open = file;
    file = null;
    IOUtils.close(open, births);
  }
}

package io.saltload.build.changes;

import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.layout.Column;
import io.saltload.job.Task;
import io.saltload.proof.receipt.Digests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/**
 * Records that a load without a list may have taken. Each is held against its stored row, to see
 * whether it would revert a later correction. A change to the feed's own values is none.
 */
final class DoubtedRows {
  private static final int ROWS_AT_ONCE = 100;

  private static final class Doubt {
    final int file;
    final byte[] row;
    final long load;

    /** The timestamp of a write since then that would have removed the row. */
    final OptionalLong removal;

    Doubt(int file, byte[] row, long load, OptionalLong removal) {
      this.file = file;
      this.row = row;
      this.load = load;
      this.removal = removal;
    }
  }

  private final Corrections corrections;
  private final Task task;
  private final TableName table;
  private final List<Column> dictionary;
  private final Returns returns;
  private final List<Doubt> waiting = new ArrayList<>();

  DoubtedRows(
      Corrections corrections,
      Task task,
      TableName table,
      List<Column> dictionary,
      Returns returns) {
    this.corrections = corrections;
    this.task = task;
    this.table = table;
    this.dictionary = dictionary;
    this.returns = returns;
  }

  void add(int file, byte[] row, long load, OptionalLong removal) throws IOException {
    waiting.add(new Doubt(file, row, load, removal));
    if (waiting.size() == ROWS_AT_ONCE) {
      flush();
    }
  }

  void flush() throws IOException {
    if (waiting.isEmpty()) {
      return;
    }
    List<Get> gets =
        waiting.stream()
            .map(doubt -> new Get(RowBytes.key(doubt.row)).setCacheBlocks(false))
            .collect(toList());
    Iterator<Result> rows = task.table(table).get(gets).iterator();
    for (Doubt doubt : waiting) {
      Result stored = rows.next();
      revertedBy(doubt, Digests.byColumn(stored.isEmpty() ? new Cell[0] : stored.rawCells()))
          .ifPresent(
              write ->
                  returns.doubtful.putIfAbsent(
                      doubt.file, new Returns.Example(RowBytes.millis(doubt.row), write)));
    }
    waiting.clear();
  }

  private OptionalLong revertedBy(Doubt doubt, Map<Long, Cell> stored) {
    OptionalLong clearing =
        doubt.removal.isPresent()
            ? doubt.removal
            : stored.values().stream()
                .mapToLong(Cell::getTimestamp)
                .filter(stamp -> stamp > doubt.load && corrections.stampsWithNulls.contains(stamp))
                .max();
    for (RowBytes.Cells cell = new RowBytes.Cells(doubt.row, dictionary); cell.next(); ) {
      Cell old = stored.get(Digests.column(cell.column()));
      if (old == null && !cell.isCleared && clearing.isPresent()) {
        return clearing;
      }
      if (old != null
          && old.getTimestamp() > doubt.load
          && corrections.stamps.contains(old.getTimestamp())
          && (cell.isCleared
              || Digests.value(old) != Digests.of(doubt.row, cell.valueOffset, cell.valueLength))) {
        return OptionalLong.of(old.getTimestamp());
      }
    }
    return OptionalLong.empty();
  }
}

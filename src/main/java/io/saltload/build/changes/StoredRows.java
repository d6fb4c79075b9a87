package io.saltload.build.changes;

import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.build.rows.RowValues;
import io.saltload.job.Task;
import io.saltload.proof.receipt.Digests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/** Holds records against their rows in the table, some at a time. */
final class StoredRows {
  private static final int ROWS_AT_ONCE = 100;

  /** What writing a record would do to its row. */
  static final class Effect {
    /** The timestamps of the row's cells, and of those that would change or go. */
    final List<Long> stored = new ArrayList<>();

    final List<Long> changed = new ArrayList<>();
    boolean addsCells;

    boolean isNone() {
      return changed.isEmpty() && !addsCells;
    }
  }

  private final Task task;
  private final TableName table;
  private final RowRules rules;
  private final List<Map.Entry<byte[], Consumer<Effect>>> waiting = new ArrayList<>();

  StoredRows(Task task, TableName table, RowRules rules) {
    this.task = task;
    this.table = table;
    this.rules = rules;
  }

  /** The answer comes by the next {@link #flush}. */
  void ask(byte[] row, Consumer<Effect> answer) throws IOException {
    waiting.add(Map.entry(row, answer));
    if (waiting.size() == ROWS_AT_ONCE) {
      flush();
    }
  }

  void flush() throws IOException {
    if (waiting.isEmpty()) {
      return;
    }
    task.heartbeat();
    List<Get> gets =
        waiting.stream()
            .map(asked -> new Get(RowBytes.key(asked.getKey())).setCacheBlocks(false))
            .collect(toList());
    Iterator<Result> rows = task.table(table).get(gets).iterator();
    waiting.forEach(asked -> asked.getValue().accept(effectOf(asked.getKey(), rows.next())));
    waiting.clear();
  }

  /** Returns at once whether writing a record would change nothing but what folders fill. */
  boolean hasValuesOf(Arrival record) throws IOException {
    task.heartbeat();
    Result row = task.table(table).get(List.of(new Get(record.key).setCacheBlocks(false))).get(0);
    RowValues values = new RowValues(record.row, rules);
    return !values.contradicts(values.in(row));
  }

  private Effect effectOf(byte[] row, Result result) {
    Map<Long, Cell> stored = Digests.byColumn(result.isEmpty() ? new Cell[0] : result.rawCells());
    Effect effect = new Effect();
    stored.values().forEach(cell -> effect.stored.add(cell.getTimestamp()));
    for (RowBytes.Cells cell = new RowBytes.Cells(row, rules.dictionary); cell.next(); ) {
      Cell old = stored.get(Digests.column(cell.column()));
      if (old == null) {
        effect.addsCells |= !cell.isCleared;
      } else if (cell.isCleared
          || Digests.value(old) != Digests.of(row, cell.valueOffset, cell.valueLength)) {
        effect.changed.add(old.getTimestamp());
      }
    }
    return effect;
  }
}

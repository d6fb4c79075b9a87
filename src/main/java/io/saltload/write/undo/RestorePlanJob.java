package io.saltload.write.undo;

import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.TableLayout;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.Tally;
import io.saltload.proof.UndoneCells;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.Lifetimes;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.receipt.SavedRows;
import io.saltload.proof.scan.ListedRows;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * Holds each row that a write touched against the table, and stages the saved cells that are to
 * return.
 */
final class RestorePlanJob extends TableJob<RestorePlanJob.Report> {
  /** How the table differs from what it would be without the write. */
  static final class Report extends TableJob.Report<Report> {
    /** The sums of the staged cells. */
    final Tally tally = new Tally();

    /** The rows that the undo changes or brings back, and those that only the write made. */
    long restored;

    long removed;

    /** The cells that other clients have put since, which stay. */
    long kept;

    long cellsInReceipts;
    long savedCells;

    /** The qualifiers of the staged cells whose type has changed since they were saved. */
    final Set<String> retyped = new TreeSet<>();

    final Set<String> droppedFamilies = new TreeSet<>();

    @Override
    protected void add(Report other) {
      tally.add(other.tally);
      restored += other.restored;
      removed += other.removed;
      kept += other.kept;
      cellsInReceipts += other.cellsInReceipts;
      savedCells += other.savedCells;
      retyped.addAll(other.retyped);
      droppedFamilies.addAll(other.droppedFamilies);
    }
  }

  private final Footprint footprint;
  private final UndoneCells undone;
  private final long writtenAt;
  private final long undoneAt;
  private final ColumnTypes typesNow;
  private final Lifetimes lifetimes;
  private final Set<String> families;

  /**
   * Whether the write's cells may have gone with their TTL or their family, and not with their
   * rows.
   */
  private final boolean mayHaveLapsed;

  RestorePlanJob(TableWork table, WriteRecord target, long undoneAt, Footprint footprint)
      throws IOException {
    this.footprint = footprint;
    this.undoneAt = undoneAt;
    writtenAt = target.timestamp;
    undone = new UndoneCells(target, footprint.written, undoneAt, table.ledger.history());
    typesNow = TableLayout.storedIn(table.store.require()).orElse(table.layout).cells().types();
    lifetimes = new Lifetimes(table.descriptor, List.of());
    families = lifetimes.families();
    mayHaveLapsed =
        table.ledger.shapeOf(target).stream()
            .flatMap(shape -> shape.parsedColumns().stream())
            .map(Column::family)
            .anyMatch(
                family ->
                    !families.contains(family)
                        || writtenAt + lifetimes.ofFamily(family) <= undoneAt);
  }

  @Override
  public List<Path> foldersRead() {
    return RowFiles.foldersOf(Stream.of(footprint.written, footprint.saved));
  }

  @Override
  protected Report newReport() {
    return new Report();
  }

  @Override
  protected void process(TablePart part, TableTask task, Report report) throws IOException {
    try (Footprint.Cursor due = new Footprint.Cursor(footprint, task.conf, part.bounds);
        ListedRows rows =
            new ListedRows(
                task,
                () -> footprint.written.open(task.conf, part.bounds),
                () -> footprint.saved.openValues(task.conf, part.bounds));
        SavedRows.Writer staged = new SavedRows.Writer(task.create(part), undoneAt, part.index)) {
      TableTask.RowVisitor settle =
          row -> {
            task.heartbeat();
            List<SavedRows.SavedCell> returning =
                plan(due, row.isEmpty() ? new Cell[0] : row.rawCells(), report);
            if (!returning.isEmpty()) {
              staged.add(due.key(), returning);
              report.tally.addRow(
                  task.format, due.key(), 0, returning.size(), sumOf(due.key(), returning));
            }
            due.advance();
          };
      if (!due.ended()) {
        task.scan(
            part,
            scan -> rows.open(scan.withStartRow(due.key()), key -> leapFrom(key, due, settle)),
            settle);
      }
      while (!due.ended()) {
        settle.visit(Result.EMPTY_RESULT);
      }
      report.cellsInReceipts += due.written.cellsPassed();
      report.savedCells += due.saved.cellsPassed();
    }
  }

  /** The touched rows that sort before a row of the table are not in it. */
  private static byte @Nullable [] leapFrom(
      byte[] key, Footprint.Cursor due, TableTask.RowVisitor settle) throws IOException {
    while (!due.ended() && Arrays.compareUnsigned(due.key(), key) < 0) {
      settle.visit(Result.EMPTY_RESULT);
    }
    return due.ended() ? new byte[0] : Arrays.equals(due.key(), key) ? null : due.key();
  }

  /** Returns the row's saved cells that are to return, given those that it has now. */
  private List<SavedRows.SavedCell> plan(Footprint.Cursor due, Cell[] cells, Report report) {
    Map<Long, Cell> shown = Digests.byColumn(cells);
    // A client that has deleted the row since meant the cells that the write had cleared in it too.
    boolean rowIsGone =
        due.isWritten()
            && !mayHaveLapsed
            && IntStream.range(0, due.written.cells())
                .noneMatch(i -> shown.containsKey(due.written.column(i)));
    List<SavedRows.SavedCell> returning = new ArrayList<>();
    boolean differs = false;
    for (int i = 0; due.isSaved() && i < due.saved.cells(); i++) {
      SavedRows.SavedCell saved = due.saved.cell(i, writtenAt);
      Cell now = shown.get(due.saved.column(i));
      boolean overwritten = due.isWritten() && due.written.indexOf(due.saved.column(i)) >= 0;
      // Also a cell that is still right returns: the write's own driver may yet overwrite or clear
      // it.
      if ((now == null ? !overwritten && !rowIsGone : !isAnothers(now, due))
          && canLive(saved, report)) {
        returning.add(saved);
        shown.remove(due.saved.column(i));
        differs |= now == null || !CellUtil.matchingValue(now, saved.value);
      }
    }
    long cleared = shown.values().stream().filter(cell -> isUndone(cell, due)).count();
    report.kept +=
        shown.entrySet().stream()
            .filter(cell -> due.touches(cell.getKey()) && isAnothers(cell.getValue(), due))
            .count();
    boolean vanishes = returning.isEmpty() && cleared == cells.length;
    report.removed += cleared > 0 && vanishes ? 1 : 0;
    report.restored += (differs || cleared > 0) && !vanishes ? 1 : 0;
    return returning;
  }

  private boolean isUndone(Cell cell, Footprint.Cursor due) {
    return due.isWritten() && undone.contains(due.written, cell);
  }

  /** A cell that is newer than the undo needs no care, as it will hide what returns. */
  private boolean isAnothers(Cell cell, Footprint.Cursor due) {
    return cell.getTimestamp() > writtenAt
        && cell.getTimestamp() < undoneAt
        && !isUndone(cell, due);
  }

  private boolean canLive(SavedRows.SavedCell cell, Report report) {
    if (!families.contains(cell.column.family())) {
      report.droppedFamilies.add(cell.column.family());
      return false;
    }
    if (!footprint.typesThen.equals(typesNow)
        && footprint.typesThen.of(cell.column.qualifier())
            != typesNow.of(cell.column.qualifier())) {
      report.retyped.add(cell.column.qualifier());
    }
    return lifetimes.expiryOf(cell) > undoneAt;
  }

  private static long sumOf(byte[] key, List<SavedRows.SavedCell> cells) {
    long keyHash = Digests.of(key, 0, key.length);
    return cells.stream()
        .mapToLong(
            cell ->
                Digests.cell(
                    keyHash,
                    Digests.column(cell.column),
                    Digests.of(cell.value, 0, cell.value.length)))
        .sum();
  }
}

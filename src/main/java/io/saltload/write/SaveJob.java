package io.saltload.write;

import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.RowScope;
import io.saltload.proof.receipt.Births;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.receipt.SavedRows;
import io.saltload.proof.scan.ListedRows;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/** Holds the table against a write, and counts and may save the older cells that it displaces. */
final class SaveJob extends TableJob<Loss> {
  private final long timestamp;
  private final RowFiles receipts;
  private final RowFiles singleCells;
  private final @Nullable RowScope clears;

  /** Null if the cells are only counted. */
  private final @Nullable Births births;

  SaveJob(
      long timestamp,
      RowFiles receipts,
      RowFiles singleCells,
      @Nullable RowScope clears,
      @Nullable Births births) {
    this.timestamp = timestamp;
    this.receipts = receipts;
    this.singleCells = singleCells;
    this.clears = clears;
    this.births = births;
  }

  @Override
  public List<Path> foldersRead() {
    return RowFiles.foldersOf(
        Stream.concat(
            Stream.of(receipts, singleCells), births == null ? Stream.empty() : births.files()));
  }

  @Override
  protected Loss newReport() {
    return new Loss();
  }

  @Override
  protected void process(TablePart part, TableTask task, Loss loss) throws IOException {
    try (RowCursor own = receipts.open(task.conf, part.bounds);
        RowCursor cleared = singleCells.openClears(task.conf, part.bounds);
        ListedRows listed =
            new ListedRows(
                task,
                () -> receipts.open(task.conf, part.bounds),
                () -> singleCells.openClears(task.conf, part.bounds));
        Keeper keeper =
            births == null
                ? null
                : new Keeper(part, task, births.in(task.conf, part.bounds), loss)) {
      task.scan(
          part,
          scan -> {
            scan.setFilter(keeper == null && receipts.isEmpty() ? new KeyOnlyFilter() : null);
            return clears != null
                ? clears.open(task.table(), scan, task.format)
                : listed.open(scan, key -> nearer(own.leapFrom(key), cleared.leapFrom(key)));
          },
          row -> {
            List<Cell> lost = meet(row, own, cleared, loss);
            if (keeper != null && !lost.isEmpty()) {
              keeper.keep(row.getRow(), lost);
            }
          });
    }
  }

  /** Joins two guides' answers, where null means this row and no byte means none. */
  private static byte @Nullable [] nearer(byte @Nullable [] one, byte @Nullable [] other) {
    if (one == null || other == null) {
      return null;
    }
    return other.length == 0 || (one.length > 0 && Arrays.compareUnsigned(one, other) < 0)
        ? one
        : other;
  }

  /** Returns the cells that the row will lose. */
  private List<Cell> meet(Result row, RowCursor own, RowCursor cleared, Loss loss)
      throws IOException {
    boolean isListed = cleared.seek(row.getRow());
    boolean delivered = own.seek(row.getRow());
    boolean stays = delivered;
    boolean changes = false;
    int rewritten = 0;
    List<Cell> lost = new ArrayList<>(row.size());
    for (Cell cell : row.rawCells()) {
      int written = delivered ? own.indexOf(Digests.column(cell)) : -1;
      rewritten += written >= 0 ? 1 : 0;
      if (cell.getTimestamp() >= timestamp) {
        stays = true;
      } else if (written >= 0
          || clears != null
          || (isListed && cleared.indexOf(Digests.column(cell)) >= 0)) {
        lost.add(cell);
        changes = changes || written < 0 || !own.hasValue(written, Digests.value(cell));
      } else {
        stays = true;
      }
    }
    loss.met++;
    loss.widened += delivered && rewritten < own.cells() ? 1 : 0;
    loss.removed += stays ? 0 : 1;
    loss.overwritten += stays && changes ? 1 : 0;
    return lost;
  }

  /** Writes a part's saved rows, to a file that it creates only if there is one. */
  private final class Keeper implements Closeable {
    private final TablePart part;
    private final TableTask task;
    private final Births.Finder finder;
    private final Loss loss;
    private SavedRows.@Nullable Writer file;

    Keeper(TablePart part, TableTask task, Births.Finder finder, Loss loss) {
      this.part = part;
      this.task = task;
      this.finder = finder;
      this.loss = loss;
    }

    void keep(byte[] key, List<Cell> lost) throws IOException {
      if (file == null) {
        file = new SavedRows.Writer(task.create(part), timestamp, part.index);
        loss.filled.add(part.index);
      }
      List<SavedRows.SavedCell> cells = new ArrayList<>(lost.size());
      for (Cell cell : lost) {
        Column column = new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell));
        cells.add(new SavedRows.SavedCell(column, CellUtil.cloneValue(cell), finder.of(key, cell)));
      }
      file.add(key, cells);
      loss.savedCells += cells.size();
    }

    @Override
    public void close() throws IOException {
      try (finder) {
        if (file != null) {
          file.close();
        }
      }
    }
  }
}

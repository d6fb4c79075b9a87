package io.saltload.proof;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.ListedRows;
import io.saltload.proof.scan.RangeProbe;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TableJobs;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/**
 * The single cells that loads have listed to be cleared, as far as their timestamps lie in a range.
 */
final class ClearedCells implements Scope {
  private final List<RowFiles> lists;
  private final TimeWindow span;
  private final long oldest;
  private final long before;

  private ClearedCells(List<RowFiles> lists, TimeWindow span, long oldest, long before) {
    this.lists = lists;
    this.span = span;
    this.oldest = oldest;
    this.before = before;
  }

  /** Returns what a load's own nulls and withdrawals clear. */
  static ClearedCells by(WriteRecord load, RowFiles list) {
    return new ClearedCells(List.of(list), requireNonNull(load.span), 0, load.timestamp);
  }

  /**
   * Returns a write's own cells that later loads have listed, in the manner of {@link
   * OlderCells#of}.
   */
  static ClearedCells of(WriteRecord write, List<RowFiles> laterLists) {
    return new ClearedCells(
        laterLists, requireNonNull(write.span), write.timestamp, write.timestamp + 1);
  }

  @Override
  public void clear(TableJobs jobs) throws IOException {
    search(jobs, "clear", true);
  }

  @Override
  public Optional<String> findLeft(TableJobs jobs) throws IOException {
    long left = search(jobs, "verify", false);
    return left == 0
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "%,d row(s) still have cells that a null or a withdrawal has cleared",
                left));
  }

  /** Most loads go into an empty range of time, and need no job. */
  private long search(TableJobs jobs, String name, boolean deletes) throws IOException {
    List<KeyRange> ranges = RowScope.of(span).ranges(jobs.keys);
    if (RangeProbe.findsNoRow(scan -> jobs.table.open(scan.setTimeRange(oldest, before)), ranges)) {
      return 0;
    }
    ListedFindings found =
        jobs.run(name, new Search(this, deletes), jobs.byParts(lists.get(0).parts, ranges));
    if (oldest == 0) {
      lists.get(0).requireCount(found.listed);
    }
    return found.rows;
  }

  private static final class Search extends TableJob<ListedFindings> {
    private final ClearedCells cells;
    private final boolean deletes;

    Search(ClearedCells cells, boolean deletes) {
      this.cells = cells;
      this.deletes = deletes;
    }

    @Override
    public List<Path> foldersRead() {
      return RowFiles.foldersOf(cells.lists.stream());
    }

    @Override
    protected ListedFindings newReport() {
      return new ListedFindings();
    }

    /**
     * The proof reads as any reader does, since under KEEP_DELETED_CELLS a scan that ends before a
     * marker sees past it.
     */
    @Override
    protected void process(TablePart part, TableTask task, ListedFindings found)
        throws IOException {
      for (RowFiles list : cells.lists) {
        ListedRows.Opener opener = () -> list.openClears(task.conf, part.bounds);
        try (RowCursor listed = opener.open();
            ListedRows rows = new ListedRows(task, opener)) {
          task.scan(
              part,
              scan ->
                  rows.open(
                      scan.setTimeRange(cells.oldest, deletes ? cells.before : Long.MAX_VALUE)
                          .setFilter(new KeyOnlyFilter()),
                      listed::leapFrom),
              row -> meet(row, listed, task, found));
          for (; !listed.ended(); listed.advance()) {
            task.heartbeat();
          }
          found.listed += listed.cellsPassed();
        }
      }
    }

    private void meet(Result row, RowCursor listed, TableTask task, ListedFindings found)
        throws IOException {
      Delete delete = new Delete(row.getRow());
      for (Cell cell : row.rawCells()) {
        if (cell.getTimestamp() < cells.before && listed.indexOf(Digests.column(cell)) >= 0) {
          delete.addColumns(
              CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell), cells.before - 1);
        }
      }
      // A delete that names no cell would take the whole row.
      if (!delete.isEmpty()) {
        found.rows++;
        if (deletes) {
          task.send(delete);
        }
      }
    }
  }
}

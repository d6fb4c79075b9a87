package io.saltload.proof;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TableJobs;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/** The cells of some rows that are older than the write that clears those rows. */
final class OlderCells implements Scope {
  private final RowScope rows;

  /** Narrows those rows to the ones in any of these, if there are any. */
  private final LaterClears within;

  private final long oldest;
  private final long before;

  private OlderCells(RowScope rows, List<WriteRecord> within, long oldest, long before) {
    this.rows = rows;
    this.within = new LaterClears(within);
    this.oldest = oldest;
    this.before = before;
  }

  /** Returns what a replace or a delete clears. */
  static OlderCells than(WriteRecord write) {
    return new OlderCells(requireNonNull(write.clears), List.of(), 0, write.timestamp);
  }

  /**
   * Returns a write's own cells where later ones have cleared. Each of those says so in the ledger
   * before it clears, and a write looks there after it has put its cells. So whichever of the two
   * comes second removes them.
   */
  static OlderCells of(WriteRecord write, List<WriteRecord> laterClears) {
    return new OlderCells(
        RowScope.of(requireNonNull(write.span)), laterClears, write.timestamp, write.timestamp + 1);
  }

  @Override
  public void clear(TableJobs jobs) throws IOException {
    jobs.run("clear", new Search(this, true), jobs.byRegion(rows.ranges(jobs.keys)));
  }

  @Override
  public Optional<String> findLeft(TableJobs jobs) throws IOException {
    long left =
        jobs.run("verify", new Search(this, false), jobs.byRegion(rows.ranges(jobs.keys))).count;
    String what =
        within.isEmpty()
            ? "its window still holds %,d row(s) with cells from before it"
            : "%,d of its row(s) stand where a later write has cleared";
    return left == 0 ? Optional.empty() : Optional.of(String.format(Locale.ROOT, what, left));
  }

  private static final class Search extends TableJob<TableJob.Rows> {
    private final OlderCells cells;
    private final boolean deletes;

    Search(OlderCells cells, boolean deletes) {
      this.cells = cells;
      this.deletes = deletes;
    }

    @Override
    public List<Path> foldersRead() {
      return List.of();
    }

    @Override
    protected Rows newReport() {
      return new Rows();
    }

    @Override
    protected void process(TablePart part, TableTask task, Rows found) throws IOException {
      task.scan(
          part,
          scan -> cells.rows.open(task.table(), narrow(scan), task.format),
          row -> {
            if ((!cells.rows.isErased() || cells.rows.contains(task.format, row.getRow()))
                && row.listCells().stream().anyMatch(cell -> cell.getTimestamp() < cells.before)
                && (cells.within.isEmpty()
                    || cells.within.clearedAt(task.format, row.getRow()) > 0)) {
              found.count++;
              if (deletes) {
                // The marker covers what is older than the write, and nothing written since.
                task.send(new Delete(row.getRow(), cells.before - 1));
              }
            }
          });
    }

    /**
     * Under KEEP_DELETED_CELLS a scan that ends before a later write's markers sees past them, so
     * that proof reads as any reader does.
     */
    private Scan narrow(Scan scan) throws IOException {
      return deletes || cells.within.isEmpty()
          ? scan.setTimeRange(cells.oldest, cells.before).setFilter(TableAdmin.keysOnly())
          : scan.setTimeRange(cells.oldest, Long.MAX_VALUE).setFilter(new KeyOnlyFilter());
    }
  }
}

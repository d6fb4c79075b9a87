package io.saltload.proof;

import static java.util.stream.Collectors.toSet;

import io.saltload.internal.layout.KeyRange;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.ListedRows;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TableJobs;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/**
 * The cells that an undo's target has put. They are deleted version by version, so that other
 * clients' stay, and none comes back when a restored cell expires.
 */
public final class UndoneCells implements Scope {
  public final RowFiles receipts;
  private final long timestamp;
  private final long undoneAt;

  /**
   * The timestamps of the target, and of the undone writes after it, whose cells release 0.1 left
   * under those that it restored.
   */
  private final Set<Long> undone;

  /** Those of the undos between the target and this one, which may have put its cells anew. */
  private final Set<Long> undos;

  /** Whether a driver of the target may still be putting its cells. */
  private final boolean mayStillArrive;

  public UndoneCells(WriteRecord target, RowFiles receipts, long undoneAt, History history) {
    this.receipts = receipts;
    this.undoneAt = undoneAt;
    timestamp = target.timestamp;
    undone = new HashSet<>(history.undoneAfter(target));
    // An unfinished undo has yet to take its own target's cells, and decides by them what returns.
    undone.removeIf(later -> history.at(later).filter(history::isFinished).isEmpty());
    undone.add(timestamp);
    undos =
        history.undos().values().stream()
            .filter(
                undo ->
                    undo.timestamp > timestamp
                        && undo.timestamp < undoneAt
                        && undo.extent().filter(target::touches).isPresent())
            .map(undo -> undo.timestamp)
            .collect(toSet());
    mayStillArrive = !target.hasReached(WriteState.VERIFIED);
  }

  /** Returns whether a cell of the row that the receipts stand at is one of these. */
  public boolean contains(RowCursor row, Cell cell) {
    int written = row.indexOf(Digests.column(cell));
    return written >= 0
        && (undone.contains(cell.getTimestamp())
            || (undos.contains(cell.getTimestamp()) && row.hasValue(written, Digests.value(cell))));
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
                Locale.ROOT, "%,d row(s) still have cells of the write that it takes back", left));
  }

  private long search(TableJobs jobs, String name, boolean deletes) throws IOException {
    ListedFindings found =
        jobs.run(
            name, new Search(this, deletes), jobs.byParts(receipts.parts, List.of(KeyRange.ALL)));
    receipts.requireCount(found.listed);
    return found.rows;
  }

  private static final class Search extends TableJob<ListedFindings> {
    private final UndoneCells cells;
    private final boolean deletes;

    Search(UndoneCells cells, boolean deletes) {
      this.cells = cells;
      this.deletes = deletes;
    }

    @Override
    public List<Path> foldersRead() {
      return RowFiles.foldersOf(Stream.of(cells.receipts));
    }

    @Override
    protected ListedFindings newReport() {
      return new ListedFindings();
    }

    @Override
    protected void process(TablePart part, TableTask task, ListedFindings found)
        throws IOException {
      if (deletes && cells.mayStillArrive) {
        mask(part, task);
      }
      ListedRows.Opener opener = () -> cells.receipts.open(task.conf, part.bounds);
      try (RowCursor written = opener.open();
          ListedRows rows = new ListedRows(task, opener)) {
        if (!written.ended()) {
          task.scan(
              part,
              scan -> rows.open(narrow(scan.withStartRow(written.key())), written::leapFrom),
              row -> meet(row, written, task, found));
        }
        for (; !written.ended(); written.advance()) {
          task.heartbeat();
        }
        found.listed += written.cellsPassed();
      }
    }

    /**
     * The proof asks what a reader sees, while the clear also looks under the cells that have
     * returned.
     */
    private Scan narrow(Scan scan) throws IOException {
      return deletes
          ? scan.setTimeRange(cells.timestamp, cells.undoneAt).readAllVersions()
          : scan.setTimeRange(cells.timestamp, Long.MAX_VALUE);
    }

    private void meet(Result row, RowCursor written, TableTask task, ListedFindings found)
        throws IOException {
      found.rows +=
          row.listCells().stream().anyMatch(cell -> cells.contains(written, cell)) ? 1 : 0;
      Delete delete = new Delete(row.getRow());
      for (Cell cell : row.rawCells()) {
        if (deletes && written.indexOf(Digests.column(cell)) >= 0) {
          // A scan shows no more versions than the family keeps, but until a compaction the others
          // would take their place.
          long newest = cells.contains(written, cell) ? cell.getTimestamp() : cells.timestamp;
          Stream.concat(cells.undone.stream(), cells.undos.stream())
              .filter(version -> version <= newest)
              .forEach(
                  version ->
                      delete.addColumn(
                          CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell), version));
        }
      }
      // A delete that names no cell would take the whole row.
      if (!delete.isEmpty()) {
        task.send(delete);
      }
    }

    private void mask(TablePart part, TableTask task) throws IOException {
      Set<byte[]> families = task.table().require().getColumnFamilyNames();
      try (RowCursor written = cells.receipts.open(task.conf, part.bounds)) {
        for (; !written.ended(); written.advance()) {
          task.heartbeat();
          Delete delete = new Delete(written.key());
          families.forEach(family -> delete.addFamilyVersion(family, cells.timestamp));
          task.send(delete);
        }
      }
    }
  }
}

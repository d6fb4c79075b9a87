package io.saltload.proof;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.Lifetimes;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** Holds the table against a write's receipts cell by cell, to tell later writes from faults. */
final class CompareJob extends TableJob<Findings> {
  private final Claim claim;
  private final SplitPlan regions;

  CompareJob(Claim claim, SplitPlan regions) {
    this.claim = claim;
    this.regions = regions;
  }

  @Override
  public List<Path> foldersRead() {
    return RowFiles.foldersOf(Stream.concat(Stream.of(claim.receipts), claim.cellClears.files()));
  }

  @Override
  protected Findings newReport() {
    return new Findings();
  }

  @Override
  protected void process(TablePart part, TableTask task, Findings found) throws IOException {
    try (RowCursor expected = claim.receipts.open(task.conf, part.bounds);
        LaterCellClears.Finder cleared = claim.cellClears.in(task, part.bounds)) {
      task.scan(
          part,
          scan -> task.table().open(claim.narrow(scan)),
          row -> {
            while (expected.compareTo(row.getRow()) < 0) {
              judge(expected, cleared, new Cell[0], task, found);
            }
            if (expected.compareTo(row.getRow()) == 0) {
              judge(expected, cleared, row.rawCells(), task, found);
            } else {
              found.strangers += withOwnTimestamp(row.listCells());
            }
          });
      while (!expected.ended()) {
        judge(expected, cleared, new Cell[0], task, found);
      }
      found.cellsInReceipts += expected.cellsPassed();
    }
  }

  /** Judges the row that the receipts stand at, and moves them on. */
  private void judge(
      RowCursor expected,
      LaterCellClears.Finder cleared,
      Cell[] cells,
      TableTask task,
      Findings found)
      throws IOException {
    task.heartbeat();
    byte[] key = expected.key();
    long clearedAt = claim.clears.clearedAt(task.format, key);
    if (clearedAt == 0) {
      compare(expected, cleared, cells, task.format, found);
    } else {
      found.superseded += expected.cells();
      if (Arrays.stream(cells).anyMatch(cell -> cell.getTimestamp() >= clearedAt)) {
        found.tally.addRow(task.format, key, regions.regionOf(key), 0, 0);
      } else {
        found.hiddenRows++;
      }
    }
    expected.advance();
  }

  private void compare(
      RowCursor expected,
      LaterCellClears.Finder cleared,
      Cell[] cells,
      KeyFormat format,
      Findings found)
      throws IOException {
    byte[] key = expected.key();
    Map<Long, Cell> shown = Digests.byColumn(cells);
    String fault = null;
    boolean isCleared = false;
    int own = 0;
    long digest = 0;
    for (int i = 0; i < expected.cells(); i++) {
      Cell cell = shown.remove(expected.column(i));
      if (cell == null && cleared.has(key, expected.column(i))) {
        found.superseded++;
        isCleared = true;
      } else if (cell == null) {
        String lack = cells.length == 0 ? "is missing" : "lacks a cell";
        fault = mayHaveExpired(expected, i, lack, found) ? fault : lack;
      } else if (cell.getTimestamp() == claim.timestamp
          && expected.hasValue(i, Digests.value(cell))) {
        own++;
        digest += Digests.cell(cell);
      } else if (cell.getTimestamp() == claim.timestamp) {
        fault = "has a wrong value in " + ByteText.print(CellUtil.cloneQualifier(cell));
      } else if (claim.undone.contains(cell.getTimestamp())) {
        fault =
            "still has an undone write's value in " + ByteText.print(CellUtil.cloneQualifier(cell));
      } else {
        found.newerCells++;
        // An undo has put such a cell back.
        boolean isBack =
            claim.undos.contains(cell.getTimestamp()) && expected.hasValue(i, Digests.value(cell));
        found.superseded += isBack ? 0 : 1;
      }
    }
    found.strangers += withOwnTimestamp(shown.values());
    if (fault != null && found.faultyRows++ == 0) {
      found.firstFault = "row " + ByteText.print(key) + " " + fault;
    }
    if (cells.length > 0) {
      found.tally.addRow(format, key, regions.regionOf(key), own, digest);
    } else if (isCleared) {
      found.hiddenRows++;
    }
  }

  /** Only the driver can tell, by HBase's clock once the scan has ended. */
  private boolean mayHaveExpired(RowCursor expected, int cell, String lack, Findings found) {
    long expiry = expected.expiryOf(cell, claim.timestamp, claim.lifetimes);
    if (expiry >= Lifetimes.FOREVER) {
      return false;
    }
    found.expired++;
    if (expiry > found.lastExpiry) {
      found.lastExpiry = expiry;
      found.lastToExpire = "row " + ByteText.print(expected.key()) + " " + lack;
    }
    return true;
  }

  private long withOwnTimestamp(Collection<Cell> cells) {
    return cells.stream().filter(cell -> cell.getTimestamp() == claim.timestamp).count();
  }
}

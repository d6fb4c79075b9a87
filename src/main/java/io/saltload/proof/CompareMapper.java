package io.saltload.proof;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.key.ByteText;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** Compares the table with the load's receipts row by row, to tell later writes from faults. */
public final class CompareMapper extends FindingMapper {
  @Override
  protected void process(ScanItem item, Configuration conf)
      throws IOException, InterruptedException {
    try (Receipts.Reader expected = requireNonNull(spec.digest).openReceipts(conf, item.bounds)) {
      scan(
          item,
          this::sinceLoad,
          row -> {
            while (expected.compareTo(row.getRow()) < 0) {
              compare(expected, new Cell[0]);
            }
            if (expected.compareTo(row.getRow()) == 0) {
              compare(expected, row.rawCells());
            } else if (hasLoadsTimestamp(Arrays.asList(row.rawCells()))) {
              fault(row.getRow(), "has the load's timestamp but was not in the load");
            }
          });
      while (!expected.ended()) {
        compare(expected, new Cell[0]);
      }
    }
  }

  /** Judges the row that the receipts stand at, and moves them on. */
  private void compare(Receipts.Reader expected, Cell[] cells) throws IOException {
    byte[] key = expected.key();
    Map<Long, Cell> found = new HashMap<>();
    for (Cell cell : cells) {
      found.put(Digests.column(cell), cell);
    }
    boolean withdrawn = spec.isWithdrawn(key);
    findings.withdrawn += withdrawn && hasLoadsTimestamp(found.values()) ? 1 : 0;
    String fault = null;
    for (int i = 0; i < expected.cells(); i++) {
      Cell cell = found.remove(expected.column(i));
      if (withdrawn || (cell != null && cell.getTimestamp() > spec.timestamp)) {
        findings.superseded++;
      } else if (cell == null) {
        fault = cells.length == 0 ? "is missing" : "lacks a cell";
      } else if (!expected.hasValue(i, Digests.value(cell))) {
        fault = "has a wrong value in " + ByteText.print(CellUtil.cloneQualifier(cell));
      }
    }
    if (hasLoadsTimestamp(found.values())) {
      fault = "has a cell that was not in the load";
    }
    if (fault != null) {
      fault(key, fault);
    }
    if (cells.length > 0) {
      tally(key, 0, 0);
    }
    expected.advance();
  }

  private boolean hasLoadsTimestamp(Collection<Cell> cells) {
    return cells.stream().anyMatch(cell -> cell.getTimestamp() == spec.timestamp);
  }

  private void fault(byte[] key, String fault) {
    if (findings.faultyRows++ == 0) {
      findings.firstFault = "row " + ByteText.print(key) + " " + fault;
    }
  }
}

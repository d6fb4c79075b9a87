package io.saltload.proof;

import io.saltload.proof.receipt.Digests;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;

/** Sums the cells that carry a write's timestamp, as the write summed them when it staged them. */
final class SumJob extends TableJob<Findings> {
  private final long timestamp;

  /** Undos may have put its cells anew. */
  private final Set<Long> undos;

  SumJob(long timestamp, Set<Long> undos) {
    this.timestamp = timestamp;
    this.undos = undos;
  }

  @Override
  public List<Path> foldersRead() {
    return List.of();
  }

  @Override
  protected Findings newReport() {
    return new Findings();
  }

  @Override
  protected void process(TablePart region, TableTask task, Findings found) throws IOException {
    task.scan(
        region,
        scan -> task.table().open(scan.setTimeRange(timestamp, Long.MAX_VALUE)),
        row -> {
          byte[] key = row.getRow();
          long keyHash = Digests.of(key, 0, key.length);
          long digest = 0;
          int cells = 0;
          for (Cell cell : row.rawCells()) {
            boolean isNewer = cell.getTimestamp() != timestamp;
            found.newerCells += isNewer ? 1 : 0;
            if (!isNewer || undos.contains(cell.getTimestamp())) {
              digest += Digests.cell(keyHash, Digests.column(cell), Digests.value(cell));
              cells++;
            }
          }
          found.cellsShown += row.size();
          if (cells > 0) {
            found.tally.addRow(task.format, key, region.index, cells, digest);
          }
        });
  }
}

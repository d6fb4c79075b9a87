package io.saltload.write.load;

import io.saltload.job.HFileCells;
import io.saltload.write.TableWork;
import io.saltload.write.load.plan.LoadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;

/**
 * Makes a build's rows visible. Neither way is atomic or trusted: only the proof says that it is
 * done.
 */
final class Commit {
  /** Enough to keep every region server busy, and few enough to show progress. */
  private static final int FILES_PER_CALL = 500;

  private static final long BATCH_BYTES = 2 << 20;

  private Commit() {}

  /** Returns the files that the bulk loader says that it took. */
  static Set<Path> run(TableWork table, LoadOptions.Mode mode, List<Path> files)
      throws IOException {
    Set<Path> taken = new HashSet<>();
    for (int done = 0; done < files.size(); ) {
      int next =
          Math.min(files.size(), done + (mode == LoadOptions.Mode.BULK ? FILES_PER_CALL : 1));
      if (mode == LoadOptions.Mode.BULK) {
        taken.addAll(table.store.bulkLoad(files.subList(done, next)));
      } else {
        replay(table, files.get(done));
      }
      done = next;
      table.steps.progress.advanced(done / (double) files.size());
    }
    return taken;
  }

  private static void replay(TableWork table, Path file) throws IOException {
    List<Put> batch = new ArrayList<>();
    long bytes = 0;
    try (HFileCells cells = new HFileCells(table.cluster.conf(), file)) {
      for (boolean more = cells.next(); more; ) {
        Put put = new Put(CellUtil.cloneRow(cells.cell()));
        do {
          put.add(cells.copy());
          more = cells.next();
        } while (more && CellUtil.matchingRows(cells.cell(), put.getRow()));
        batch.add(put);
        bytes += put.heapSize();
        if (!more || bytes >= BATCH_BYTES) {
          table.store.send(batch);
          batch = new ArrayList<>();
          bytes = 0;
        }
      }
    }
  }
}

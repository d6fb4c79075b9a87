package io.saltload.write.load;

import io.saltload.job.HFileCells;
import io.saltload.write.TableWork;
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
  private static final int STORES_PER_CALL = 500;

  private static final long BATCH_BYTES = 2 << 20;

  private Commit() {}

  /** Returns the files that the bulk loader says that it took. */
  static Set<Path> inBulk(TableWork table, Stores stores) throws IOException {
    Set<Path> taken = new HashSet<>();
    int done = 0;
    for (List<Path> some = stores.next(STORES_PER_CALL);
        !some.isEmpty();
        some = stores.next(STORES_PER_CALL)) {
      taken.addAll(table.store.bulkLoad(some));
      done += some.size();
      table.steps.progress.advanced(done / (double) stores.files);
    }
    return taken;
  }

  /** Returns no file, as the bulk loader takes none. */
  static Set<Path> asPuts(TableWork table, List<Path> files) throws IOException {
    for (int done = 0; done < files.size(); ) {
      replay(table, files.get(done++));
      table.steps.progress.advanced(done / (double) files.size());
    }
    return Set.of();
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

package io.saltload.write.undo;

import io.saltload.proof.receipt.Lifetimes;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.proof.receipt.SavedRows;
import io.saltload.proof.scan.TableJob;
import io.saltload.proof.scan.TablePart;
import io.saltload.proof.scan.TableTask;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Put;

/** Puts an undo's staged cells, each with the life that it had left. */
final class RestoreJob extends TableJob<TableJob.Rows> {
  private final RowFiles staged;
  private final long timestamp;
  private final Lifetimes lifetimes;

  RestoreJob(RowFiles staged, long timestamp, Lifetimes lifetimes) {
    this.staged = staged;
    this.timestamp = timestamp;
    this.lifetimes = lifetimes;
  }

  @Override
  public List<Path> foldersRead() {
    return RowFiles.foldersOf(Stream.of(staged));
  }

  @Override
  protected Rows newReport() {
    return new Rows();
  }

  @Override
  protected void process(TablePart part, TableTask task, Rows rows) throws IOException {
    try (SavedRows.Reader row = staged.openValues(task.conf, part.bounds)) {
      for (; !row.ended(); row.advance()) {
        task.heartbeat();
        // A Put has one TTL for all its cells.
        Map<Long, Put> byExpiry = new HashMap<>();
        for (int i = 0; i < row.cells(); i++) {
          SavedRows.SavedCell cell = row.cell(i, timestamp);
          byExpiry
              .computeIfAbsent(
                  Math.min(Lifetimes.FOREVER, lifetimes.expiryOf(cell)),
                  expiry -> newPut(row.key(), expiry))
              .addColumn(cell.column.familyBytes(), cell.column.qualifierBytes(), cell.value);
        }
        for (Put put : byExpiry.values()) {
          task.send(put);
        }
        rows.count++;
      }
    }
  }

  private Put newPut(byte[] key, long expiry) {
    Put put = new Put(key, timestamp);
    return expiry == Lifetimes.FOREVER ? put : put.setTTL(expiry - timestamp);
  }
}

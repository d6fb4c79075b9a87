package io.saltload.write;

import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.HBaseCluster;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.ScanJobs;
import io.saltload.retract.Retraction;
import io.saltload.write.options.TableOptions;
import io.saltload.write.plan.WorkDir;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** What every write to an existing table works with. */
public final class TableWork {
  public final HBaseCluster cluster;
  public final TableDescriptor descriptor;
  public final TableLayout layout;
  public final Ledger ledger;
  public final WorkDir folders;
  public final Steps steps;

  TableWork(
      HBaseCluster cluster,
      TableDescriptor descriptor,
      TableLayout layout,
      Ledger ledger,
      WorkDir folders,
      Steps steps) {
    this.cluster = cluster;
    this.descriptor = descriptor;
    this.layout = layout;
    this.ledger = ledger;
    this.folders = folders;
    this.steps = steps;
  }

  /** A table without a layout is taken to have every bucket, unless their number is stated. */
  public static TableWork open(
      HBaseCluster cluster, TableOptions table, @Nullable String workDir, Steps steps)
      throws IOException {
    TableDescriptor descriptor = TableAdmin.require(cluster.connection, table.name);
    TableLayout layout =
        TableLayout.of(
            descriptor,
            table.buckets != null || TableLayout.storedIn(descriptor).isPresent()
                ? table.buckets
                : Integer.valueOf(KeyLayout.MAX_BUCKETS),
            List.of());
    return new TableWork(
        cluster,
        descriptor,
        layout,
        new Ledger(cluster.connection, table.name, layout.tableId()),
        new WorkDir(cluster.conf, workDir, table.name),
        steps);
  }

  public ScanJobs scans(Path scratch) {
    return new ScanJobs(
        cluster, descriptor.getTableName(), layout.keys().format(), scratch, steps.progress);
  }

  public ScanJobs scans(LoadRecord write) {
    return scans(folders.scansFolder(write.id));
  }

  public Retraction retraction(LoadRecord write) {
    return new Retraction(scans(write), layout.keys());
  }

  /**
   * Takes a write out of the order, unless it has begun to change rows. Returns whether it is out.
   */
  public boolean cancel(LedgerEntry write) throws IOException {
    LedgerEntry now = ledger.reread(write);
    while (!now.record.undone && !now.record.hasReached(WriteState.COMMITTING)) {
      ledger.tryChange(now, record -> record.undone = true, null);
      now = ledger.reread(now);
    }
    if (now.record.undone) {
      dropHFiles(now);
    }
    return now.record.undone;
  }

  /** Leaves a driver that is still at this write nothing to commit. */
  public void dropHFiles(LedgerEntry write) throws IOException {
    List<Path> built =
        write.record.commits.stream()
            .map(uri -> new Path(URI.create(uri)))
            .collect(Collectors.toCollection(ArrayList::new));
    write.digest().ifPresent(digest -> built.add(digest.hfiles()));
    for (Path hfiles : built) {
      hfiles.getFileSystem(cluster.conf).delete(hfiles, true);
    }
  }

  /** Marks a write done. One that has just changed rows is settled only now. */
  public LedgerEntry finish(LedgerEntry write, boolean changedRows) throws IOException {
    long now = changedRows ? ledger.now() : 0;
    return ledger.advance(
        ledger.reread(write),
        WriteState.DONE,
        record -> {
          record.commits = List.of();
          record.settledAt = Math.max(record.settledAt, now);
        },
        null);
  }
}

package io.saltload.write.delete;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.layout.RowScope;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import io.saltload.write.Change;
import io.saltload.write.Loss;
import io.saltload.write.Saving;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.UpkeepOptions;
import io.saltload.write.WriteDriver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;

/** The delete command. */
public final class Deletion {
  private Deletion() {}

  public static Change run(Cluster cluster, UpkeepOptions options, Progress progress) {
    Steps steps = new Steps(progress);
    Change.Figures figures = new Change.Figures();
    Status status =
        steps.attempt(
            () -> {
              TableWork table = TableWork.open(cluster, options.table, options.workDir, steps);
              // Nothing is deleted from a table that may not be salted at all, unless its buckets
              // are stated.
              TableLayout.of(table.descriptor, options.table.buckets, List.of())
                  .keys()
                  .requireSalted("delete");
              return options.dryRun
                  ? rehearse(table, options, figures)
                  : delete(table, options, figures);
            });
    return new Change(options.table.name, WriteKind.DELETE, status, steps, figures);
  }

  private static Status rehearse(TableWork table, UpkeepOptions options, Change.Figures figures)
      throws IOException {
    RowScope scope = new DeleteWrite(table, options).scope();
    return table.folders.withScratch(
        scratch -> {
          Saving saving = new Saving(table, table.jobs(scratch), Saving.unplanned(scope), null);
          Loss loss = table.steps.call("count", saving::count);
          figures.removed = loss.removed;
          saving.requireNoFutureCell();
          saving.requireAllowed(loss, options.safeguards);
          return Status.DRY_RUN;
        });
  }

  private static Status delete(TableWork table, UpkeepOptions options, Change.Figures figures)
      throws IOException {
    WriteDriver driver =
        new WriteDriver(table, new DeleteWrite(table, options), options.safeguards);
    try {
      driver.run(WriteState.DONE);
      figures.verified = true;
      figures.unreached = options.safeguards.savesForUndo ? List.of() : copiesLeft(table);
      return Status.DELETED;
    } finally {
      figures.loadId = driver.record().id;
      figures.removed = driver.record().removed;
      figures.saved = driver.record().savedFolder().map(SourceFile::shown).orElse(null);
    }
  }

  private static List<String> copiesLeft(TableWork table) {
    List<String> places =
        new ArrayList<>(
            List.of(
                "earlier writes' folders and the ledger, until clean has run",
                "HBase's files, until flush and major_compact; then its write-ahead logs and its"
                    + " archive, until it removes those",
                "snapshots, backups and replication peers",
                "exports, reports and the input files"));
    for (ColumnFamilyDescriptor family : table.descriptor.getColumnFamilies()) {
      if (family.getKeepDeletedCells() != KeepDeletedCells.FALSE) {
        places.add(
            "family " + family.getNameAsString() + ", for as long as it has KEEP_DELETED_CELLS");
      }
    }
    return places;
  }
}

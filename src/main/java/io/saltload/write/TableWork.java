package io.saltload.write;

import io.saltload.input.record.Allow;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.job.TableStore;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.Proof;
import io.saltload.proof.scan.TableJobs;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** What every command on an existing table works with. */
public final class TableWork {
  public final Cluster cluster;
  public final TableStore store;
  public final TableDescriptor descriptor;
  public final TableLayout layout;
  public final Ledger ledger;
  public final WorkDir folders;
  public final Steps steps;

  public TableWork(
      Cluster cluster,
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
    store = cluster.table(descriptor.getTableName());
  }

  /** A table without a layout is taken to have every bucket, unless their number is stated. */
  public static TableWork open(
      Cluster cluster, TableOptions table, @Nullable String workDir, Steps steps)
      throws IOException {
    TableDescriptor descriptor = cluster.table(table.name).require();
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
        new Ledgers(cluster).of(table.name, layout.tableId()),
        new WorkDir(cluster.conf(), workDir, table.name),
        steps);
  }

  public TableJobs jobs(Path scratch) {
    return new TableJobs(cluster, store.name(), layout.keys(), scratch, steps.progress);
  }

  /** A write's jobs work outside its attempts, which other drivers tidy away. */
  public TableJobs jobs(WriteRecord write) {
    return jobs(folders.loadFolder(write.id));
  }

  public Proof proof(TableJobs jobs) {
    return new Proof(jobs, ledger, descriptor);
  }

  public Proof proof(WriteRecord write) {
    return proof(jobs(write));
  }

  /**
   * Returns whether the work folder would hold in plain text what the table encrypts, against the
   * user's will.
   */
  public boolean hidesPlainText(Safeguards safeguards) throws IOException {
    return !safeguards.allows(Allow.PLAIN_TEXT)
        && isEncrypted(descriptor)
        && !folders.isEncrypted();
  }

  public static boolean isEncrypted(TableDescriptor table) {
    return Arrays.stream(table.getColumnFamilies())
        .anyMatch(family -> family.getEncryptionType() != null);
  }

  /**
   * Removes all that a write has staged. One that is unfinished stages it again when it is resumed.
   */
  void wipe(WriteRecord write) throws IOException {
    for (Path attempt : folders.attemptsOf(write.id)) {
      if (write
          .savedFolder()
          .filter(saved -> saved.getName().equals(attempt.getName()))
          .isEmpty()) {
        folders.remove(attempt);
      }
    }
  }

  /** Takes a write out of the order as failed, unless it has begun to change rows. */
  public void fail(WriteRecord write, String error, Consumer<WriteRecord> figures)
      throws IOException {
    long time = ledger.now();
    retire(
        write,
        figures.andThen(
            now -> {
              now.state = WriteState.FAILED;
              now.error = error;
              now.settledAt = time;
            }));
  }

  /**
   * Takes a write out of the order, unless it has begun to change rows. Returns whether it is out.
   */
  public boolean cancel(WriteRecord write) throws IOException {
    return retire(write, now -> now.undone = true);
  }

  private boolean retire(WriteRecord write, Consumer<WriteRecord> change) throws IOException {
    History history = ledger.history();
    ledger.changeIf(write, now -> now.isInForce() && !history.hasBegun(now), change);
    WriteRecord now = ledger.reread(write);
    boolean isOut = !now.isInForce() && !now.hasReached(WriteState.COMMITTING);
    if (isOut) {
      tidy(now);
    }
    return isOut;
  }

  /** Leaves a driver that is still at this write nothing to commit. */
  public void dropHFiles(WriteRecord write) throws IOException {
    for (String hfiles : write.commits) {
      folders.remove(new Path(URI.create(hfiles)));
    }
    Optional<WriteDigest> digest = ledger.digestOf(write);
    if (digest.isPresent()) {
      folders.remove(
          write.hasReached(WriteState.COMMITTING) ? digest.get().hfiles() : digest.get().attempt());
    }
  }

  /** Removes what a write that is verified, or out of the order, no longer needs. Rejects stay. */
  void tidy(WriteRecord write) throws IOException {
    dropHFiles(write);
    List<Path> attempts = folders.attemptsOf(write.id);
    // Read after the listing, so that it has any write of the same name that has just made a
    // folder.
    for (WriteRecord namesake : ledger.namesakes(write.id)) {
      if (namesake.timestamp != write.timestamp
          && namesake.isInForce()
          && !namesake.hasReached(WriteState.VERIFIED)) {
        return;
      }
      if (namesake.hasReached(WriteState.COMMITTING)) {
        Stream.concat(
                ledger.digestOf(namesake).map(WriteDigest::attempt).stream(),
                namesake.savedFolder().stream())
            .forEach(
                needed -> attempts.removeIf(attempt -> attempt.getName().equals(needed.getName())));
      }
    }
    for (Path attempt : attempts) {
      folders.remove(attempt);
    }
  }
}

package io.saltload.load;

import io.saltload.key.KeyLayout;
import io.saltload.key.TimeWindow;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteState;
import io.saltload.verify.ScanJobs;
import java.io.IOException;
import java.util.List;

/**
 * Takes a verified load to done, by making the deletions that the order of writes calls for.
 *
 * <p>A correction says so in the ledger before it deletes, and a load looks there after it commits.
 * So whichever of the two comes second removes the load's rows from the corrected window.
 */
final class Settlement {
  private final Cluster cluster;
  private final Target target;
  private final Ledger ledger;
  private final WorkDir work;
  private final LedgerEntry verified;

  Settlement(Cluster cluster, Target target, Ledger ledger, WorkDir work, LedgerEntry verified) {
    this.cluster = cluster;
    this.target = target;
    this.ledger = ledger;
    this.work = work;
    this.verified = verified.withoutDetail();
  }

  LedgerEntry run(Steps steps) throws IOException {
    LedgerEntry entry = ledger.reread(verified);
    work.tidy(cluster.conf, entry);
    LoadRecord write = entry.record;
    KeyLayout keys = target.layout.keys();
    ScanJobs scans =
        new ScanJobs(
            cluster.conf,
            cluster.connection,
            target.descriptor.getTableName(),
            work.scansFolder(write.id),
            steps.progress);
    List<TimeWindow> withdrawn = ledger.history().withdrawals(write);
    if (!withdrawn.isEmpty()) {
      steps.run("retract", () -> scans.withdraw(keys, withdrawn, write.timestamp));
    }
    TimeWindow window = write.replaces;
    if (window != null) {
      steps.run("replace", () -> replace(scans, keys, window));
    }
    return ledger.advance(
        ledger.reread(entry), WriteState.DONE, record -> record.commits = List.of(), null);
  }

  /** Counts before it deletes, so that a resumed correction reports the same figure. */
  private void replace(ScanJobs scans, KeyLayout keys, TimeWindow window) throws IOException {
    LedgerEntry entry = ledger.reread(verified);
    long timestamp = entry.record.timestamp;
    if (entry.record.state == WriteState.VERIFIED) {
      long removed = scans.countRemoved(keys, window, timestamp, null);
      entry = ledger.advance(entry, WriteState.REPLACING, record -> record.removed = removed, null);
    }
    if (entry.record.state == WriteState.REPLACING) {
      scans.remove(keys, window, timestamp);
    }
  }
}

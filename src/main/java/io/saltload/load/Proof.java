package io.saltload.load;

import io.saltload.build.Evidence;
import io.saltload.key.TimeWindow;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadRecord;
import io.saltload.verify.ScanJobs;
import io.saltload.verify.Verdict;
import java.io.IOException;
import java.util.List;

/** Reads a write back, in the light of the corrections that came after it. */
final class Proof {
  private Proof() {}

  static Verdict of(ScanJobs scans, Ledger ledger, LoadRecord write, Evidence evidence)
      throws IOException {
    List<TimeWindow> withdrawn = ledger.history().withdrawals(write);
    while (true) {
      Verdict verdict = scans.prove(evidence, write.timestamp, withdrawn);
      if (verdict.mismatch == null) {
        return verdict;
      }
      // A correction may have begun to delete while the job ran.
      List<TimeWindow> now = ledger.history().withdrawals(write);
      if (now.equals(withdrawn)) {
        return verdict;
      }
      withdrawn = now;
    }
  }
}

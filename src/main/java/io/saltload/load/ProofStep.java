package io.saltload.load;

import io.saltload.key.TimeWindow;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadRecord;
import io.saltload.proof.Claim;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Proof;
import io.saltload.proof.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** Proves a write in the light of the corrections that came after it. */
final class ProofStep {
  private ProofStep() {}

  static Verdict run(
      Proof proof, Ledger ledger, LoadRecord write, LoadDigest digest, Set<Path> taken)
      throws IOException {
    List<TimeWindow> withdrawn = ledger.history().withdrawals(write);
    while (true) {
      Verdict verdict = proof.check(new Claim(digest, write.timestamp, withdrawn, taken));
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

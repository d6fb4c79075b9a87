package io.saltload.write;

import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.LoadRecord;
import io.saltload.proof.Claim;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.Proof;
import io.saltload.proof.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;

/** Proves a write in the light of the corrections and deletes that came after it. */
public final class ProofStep {
  /** A check that allows for the rows that have been withdrawn. */
  public interface Check<T> {
    T run(List<RowScope> withdrawn) throws IOException;
  }

  private ProofStep() {}

  public static Verdict run(
      Proof proof, Ledger ledger, LoadRecord write, LoadDigest digest, Set<Path> taken)
      throws IOException {
    return untilSettled(
        ledger,
        write,
        withdrawn -> proof.check(new Claim(digest, write.timestamp, withdrawn, taken)),
        verdict -> verdict.mismatch == null);
  }

  /** Checks again after a failure, if a later write has begun to delete while the job ran. */
  public static <T> T untilSettled(
      Ledger ledger, LoadRecord write, Check<T> check, Predicate<T> passed) throws IOException {
    List<RowScope> withdrawn = ledger.history().withdrawals(write);
    while (true) {
      T outcome = check.run(withdrawn);
      List<RowScope> now = passed.test(outcome) ? withdrawn : ledger.history().withdrawals(write);
      if (now.equals(withdrawn)) {
        return outcome;
      }
      withdrawn = now;
    }
  }
}

package io.saltload.write;

import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One driver's hold on a write's record: as it was last read, and how far this driver has followed
 * it.
 */
final class HeldRecord {
  private final Ledger ledger;
  private WriteRecord record;
  private WriteState followed;

  HeldRecord(Ledger ledger, WriteRecord record) {
    this.ledger = ledger;
    this.record = record;
    followed = record.state;
  }

  WriteRecord get() {
    return record;
  }

  WriteRecord reread() throws IOException {
    record = ledger.reread(record);
    return record;
  }

  /** Reads it again, and stops the driver if the write has lost its place. */
  WriteRecord current() throws IOException {
    return reread().requireInForce();
  }

  /** Changes it if it meets a condition, and stores the digest with it. Returns whether it did. */
  boolean changeIf(
      Predicate<WriteRecord> condition, Consumer<WriteRecord> change, @Nullable WriteDigest digest)
      throws IOException {
    boolean changed =
        ledger.changeIf(record, condition.and(WriteRecord::isInForce), change, digest);
    current();
    return changed;
  }

  /** Brings it to a state, unless another driver has. */
  void advance(WriteState state, Consumer<WriteRecord> figures) throws IOException {
    changeIf(now -> !now.hasReached(state), figures.andThen(now -> now.state = state), null);
    follow(state);
  }

  void follow(WriteState state) {
    followed = state.compareTo(followed) > 0 ? state : followed;
  }

  /** Returns whether another driver has taken it further than this one, and has changed rows. */
  boolean isOvertaken(WriteRecord now) {
    return now.hasReached(WriteState.COMMITTING) && now.state.compareTo(followed) > 0;
  }
}

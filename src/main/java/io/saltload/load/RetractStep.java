package io.saltload.load;

import static java.util.Objects.requireNonNull;

import io.saltload.key.TimeWindow;
import io.saltload.ledger.WriteState;
import io.saltload.retract.Retraction;
import java.io.IOException;
import java.util.List;

/**
 * The deletions that the order of writes calls for.
 *
 * <p>A correction says so in the ledger before it deletes, and a load looks there after it commits.
 * So whichever of the two comes second removes the load's rows from the corrected window.
 */
final class RetractStep {
  private RetractStep() {}

  static void withdraw(LoadContext load, RecordedWrite write, List<TimeWindow> windows)
      throws IOException {
    load.retraction(write.record()).withdraw(windows, write.record().timestamp);
  }

  /** Counts before it deletes, so that a resumed correction reports the same figure. */
  static void replace(LoadContext load, RecordedWrite write) throws IOException {
    write.refresh();
    Retraction retraction = load.retraction(write.record());
    TimeWindow window = requireNonNull(write.record().replaces);
    long timestamp = write.record().timestamp;
    if (write.record().state == WriteState.VERIFIED) {
      long removed = retraction.countRemoved(window, timestamp, null);
      write.advance(WriteState.REPLACING, record -> record.removed = removed, null);
    }
    if (write.record().state == WriteState.REPLACING) {
      retraction.remove(window, timestamp);
    }
  }
}

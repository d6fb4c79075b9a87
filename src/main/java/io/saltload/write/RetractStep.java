package io.saltload.write;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.layout.RowScope;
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

  static void withdraw(LoadContext load, RecordedWrite write, List<RowScope> scopes)
      throws IOException {
    load.table.retraction(write.record()).withdraw(scopes, write.record().timestamp);
  }

  /** Counts before it deletes, so that a resumed correction reports the same figure. */
  static void replace(LoadContext load, RecordedWrite write) throws IOException {
    write.refresh();
    Retraction retraction = load.table.retraction(write.record());
    RowScope scope = requireNonNull(write.record().removes);
    long timestamp = write.record().timestamp;
    if (write.record().state == WriteState.VERIFIED) {
      long removed = retraction.countRemoved(scope, timestamp);
      write.advance(WriteState.REPLACING, record -> record.removed = removed, null);
    }
    if (write.record().state == WriteState.REPLACING) {
      retraction.remove(scope, timestamp);
    }
  }
}

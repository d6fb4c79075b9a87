package io.saltload.model;

import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import java.util.IntSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One write, as the model knows it. */
final class Deed {
  final Intent intent;
  final long timestamp;
  String id = "";
  WriteState state = WriteState.PLANNED;
  boolean undone;

  /** The cells that it puts. An undo's are known once it is staged. */
  Map<Place, String> cells;

  /** Null if it saves nothing for an undo. */
  @Nullable Map<Place, String> saved;

  /** The numbers of the runs in which it saved, and in which it was done. */
  int savedIn;

  int doneIn;

  Deed(Intent intent, long timestamp) {
    this.intent = intent;
    this.timestamp = timestamp;
    cells = intent.cells;
  }

  boolean reached(WriteState other) {
    return state.compareTo(other) >= 0;
  }

  boolean isInForce() {
    return !undone && state != WriteState.FAILED;
  }

  boolean isUndo() {
    return intent.kind == WriteKind.UNDO;
  }

  boolean stands() {
    return isInForce() && !isUndo();
  }

  /** Returns the rows that it may change. */
  Area extent() {
    if (intent.target != null) {
      return new Area(intent.target.extent().first, intent.target.extent().last, null);
    }
    if (intent.meetsAll) {
      return new Area(0, Place.HOURS, null);
    }
    IntSummaryStatistics hours =
        cells.keySet().stream().mapToInt(place -> place.hour).summaryStatistics();
    return intent.clears != null ? intent.clears : new Area(hours.getMin(), hours.getMax(), null);
  }

  @Override
  public String toString() {
    return id + "@" + timestamp % 100_000 + " " + state + (undone ? " undone" : "");
  }
}

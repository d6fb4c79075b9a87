package io.saltload.ledger;

import io.saltload.internal.key.TimeWindow;
import org.jspecify.annotations.Nullable;

/** What the records that a load took from one file add up to. Stored as JSON in the ledger. */
public final class FileContent {
  public long records;

  /** The sum of their hashes, and that of the first with its time, which a key need not have. */
  public long sum;

  public long head;
  public TimeWindow span = TimeWindow.NONE;

  /** Takes the next record. */
  public void add(long hash, long millis) {
    head = records++ == 0 ? hash + millis : head;
    sum += hash;
    span = span.contains(millis) ? span : span.hull(new TimeWindow(millis, millis + 1));
  }

  /** Takes records that follow these in the file. */
  public void add(FileContent later) {
    head = records == 0 ? later.head : head;
    records += later.records;
    sum += later.sum;
    span = span.hull(later.span);
  }

  /** The sums of an earlier release's load come without times. */
  public boolean matches(@Nullable FileContent other) {
    return other != null
        && records == other.records
        && sum == other.sum
        && (other.span.isEmpty() || span.equals(other.span));
  }
}

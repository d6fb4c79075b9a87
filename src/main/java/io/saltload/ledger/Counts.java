package io.saltload.ledger;

import java.util.SortedMap;
import java.util.TreeMap;

/** What became of a load's records: read = loaded + duplicates + rejected + outsideWindow. */
public final class Counts {
  public long read;
  public long loaded;
  public long duplicates;
  public long rejected;
  public long outsideWindow;

  /** Those outside the window that another window of the same backfill answers for. */
  public long otherWindows;

  /** Those of the duplicates whose cells differed from the row that was kept before them. */
  public long conflicts;

  /** Records at a local time that daylight saving skips or repeats. */
  public long ambiguousTimes;

  public final SortedMap<String, Long> rejectReasons = new TreeMap<>();

  public void add(Counts other) {
    read += other.read;
    loaded += other.loaded;
    duplicates += other.duplicates;
    rejected += other.rejected;
    outsideWindow += other.outsideWindow;
    otherWindows += other.otherWindows;
    conflicts += other.conflicts;
    ambiguousTimes += other.ambiguousTimes;
    other.rejectReasons.forEach((reason, count) -> rejectReasons.merge(reason, count, Long::sum));
  }
}

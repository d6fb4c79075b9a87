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

  /** Those of the duplicates that an earlier load had taken from the same file. */
  public long known;

  /**
   * Those outside the whole range, and those rejected, that another window of the same backfill
   * counts too.
   */
  public long recounted;

  public long recountedRejects;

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
    known += other.known;
    recounted += other.recounted;
    recountedRejects += other.recountedRejects;
    conflicts += other.conflicts;
    ambiguousTimes += other.ambiguousTimes;
    other.rejectReasons.forEach((reason, count) -> rejectReasons.merge(reason, count, Long::sum));
  }

  /**
   * Returns these counts without the records that another window of the same backfill answers for.
   */
  public Counts own() {
    Counts own = new Counts();
    own.add(this);
    own.read -= otherWindows + recounted + recountedRejects;
    own.outsideWindow -= otherWindows + recounted;
    own.rejected -= recountedRejects;
    own.otherWindows = 0;
    own.recounted = 0;
    own.recountedRejects = 0;
    if (own.rejected == 0) {
      own.rejectReasons.clear();
    }
    return own;
  }
}

package io.saltload.ledger;

import static java.util.stream.Collectors.toList;

import io.saltload.key.TimeWindow;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A table's writes at one moment, in the order of their timestamps. */
public final class History {
  public final List<LoadRecord> writes;

  History(List<LoadRecord> writes) {
    this.writes =
        writes.stream()
            .sorted(Comparator.comparingLong(write -> write.timestamp))
            .collect(toList());
  }

  /** Returns the ids of the later writes that have changed rows among this one's times. */
  public List<String> laterWrites(LoadRecord write) {
    return after(write, WriteState.COMMITTING).map(later -> later.id).collect(toList());
  }

  /**
   * Returns the later writes that its command would meet, were it run anew: for a backfill, in any
   * window.
   */
  public List<String> overwrittenIfRepeated(LoadRecord write) {
    TimeWindow range = write.range;
    Stream<String> inOtherWindows =
        writes.stream()
            .filter(
                later ->
                    range != null
                        && later.timestamp > write.timestamp
                        && later.hasReached(WriteState.COMMITTING)
                        && later.touches(range))
            .filter(
                later ->
                    !Objects.equals(range, later.range)
                        || (later.replaces == null) != (write.replaces == null))
            .map(later -> later.id);
    return Stream.concat(laterWrites(write).stream(), inOtherWindows).distinct().collect(toList());
  }

  /**
   * Returns the windows in which later corrections have begun to delete, and so have withdrawn this
   * write's rows. A correction that has not begun will find those rows itself.
   */
  public List<TimeWindow> withdrawals(LoadRecord write) {
    return after(write, WriteState.REPLACING)
        .flatMap(later -> Stream.ofNullable(later.replaces))
        .filter(window -> write.span != null && window.overlaps(write.span))
        .distinct()
        .collect(toList());
  }

  private Stream<LoadRecord> after(LoadRecord write, WriteState reached) {
    return writes.stream()
        .filter(later -> later.timestamp > write.timestamp && later.hasReached(reached))
        .filter(later -> write.extent().filter(later::touches).isPresent());
  }
}

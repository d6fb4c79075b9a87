package io.saltload.write.load.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.build.changes.Comparison;
import io.saltload.internal.key.TimeWindow;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * A file that starts as another, and has more, may be several in one. These are the loads of a feed
 * that may have taken the others.
 */
final class MergedFiles {
  private final EarlierLists lists;
  private final BiFunction<Long, TimeWindow, Stream<WriteRecord>> correctionsAfter;

  /** The latest first. Those before the first that was corrected have nothing to revert. */
  private final List<WriteRecord> loads;

  MergedFiles(
      Stream<WriteRecord> earlier,
      TimeWindow times,
      EarlierLists lists,
      BiFunction<Long, TimeWindow, Stream<WriteRecord>> correctionsAfter) {
    this.lists = lists;
    this.correctionsAfter = correctionsAfter;
    loads =
        earlier
            .filter(load -> load.feed != null && load.stands() && load.state == WriteState.DONE)
            .filter(load -> load.span != null && load.span.overlaps(times))
            .sorted(Comparator.comparingLong(load -> load.timestamp))
            .dropWhile(load -> !isCorrected(load, times))
            .sorted(Comparator.comparingLong(load -> -load.timestamp))
            .collect(toList());
  }

  private boolean isCorrected(WriteRecord load, TimeWindow times) {
    TimeWindow shared = requireNonNull(load.span).intersect(times);
    return !shared.isEmpty()
        && correctionsAfter.apply(load.timestamp, shared).findAny().isPresent();
  }

  /** A list counts only with all later ones, which may have other values of its records. */
  private int listed() throws IOException {
    int count = 0;
    while (count < loads.size() && lists.of(loads.get(count)).isPresent()) {
      count++;
    }
    return count;
  }

  boolean isEmpty() {
    return loads.isEmpty();
  }

  void addTo(Comparison comparison, int file) throws IOException {
    if (!isEmpty()) {
      comparison.mayBeMerged(file);
    }
    for (WriteRecord load : loads.subList(0, listed())) {
      comparison.compareMergedWith(load.timestamp, lists.of(load).orElseThrow());
    }
  }

  /**
   * Returns a load of other files without a list, whose corrections the records of these times may
   * revert. Under a template, a load's times are not known.
   */
  Optional<WriteRecord> untoldIn(TimeWindow unlisted, Set<Long> kin) throws IOException {
    return loads.stream()
        .skip(listed())
        .filter(load -> !kin.contains(load.timestamp) && !TimeWindow.ALL.equals(load.span))
        .filter(load -> isCorrected(load, unlisted))
        .findFirst();
  }

  Stream<WriteRecord> corrections() {
    return loads.stream()
        .flatMap(load -> correctionsAfter.apply(load.timestamp, requireNonNull(load.span)));
  }

  long oldestOr(long timestamp) {
    return loads.stream().mapToLong(load -> load.timestamp).reduce(timestamp, Math::min);
  }
}

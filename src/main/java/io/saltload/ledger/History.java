package io.saltload.ledger;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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

  /**
   * Returns the ids of the later writes, still in force, that have changed rows among this one's.
   */
  public List<String> laterWrites(LoadRecord write) {
    return after(write, WriteState.COMMITTING)
        .filter(LoadRecord::stands)
        .map(later -> later.id)
        .collect(toList());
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
                        && later.stands()
                        && later.hasReached(WriteState.COMMITTING)
                        && later.touches(RowScope.of(range)))
            .filter(later -> !Objects.equals(range, later.range) || later.kind != write.kind)
            .map(later -> later.id);
    return Stream.concat(laterWrites(write).stream(), inOtherWindows).distinct().collect(toList());
  }

  /**
   * Returns the scopes in which later writes have begun to delete, and so have withdrawn this one's
   * rows. One that has not begun will find those rows itself.
   */
  public List<RowScope> withdrawals(LoadRecord write) {
    return after(write, WriteState.REPLACING)
        .flatMap(later -> Stream.ofNullable(later.removes))
        .filter(scope -> write.span != null && scope.window().overlaps(write.span))
        .distinct()
        .collect(toList());
  }

  /** Returns whether a later undo may have written over this write's cells. */
  public boolean hasLaterUndo(LoadRecord write) {
    return after(write, WriteState.PLANNED)
        .anyMatch(later -> later.kind == WriteKind.UNDO && !later.undone);
  }

  private Stream<LoadRecord> after(LoadRecord write, WriteState reached) {
    return writes.stream()
        .filter(
            later ->
                later.timestamp > write.timestamp
                    && later.hasReached(reached)
                    && meet(write, later));
  }

  private static boolean meet(LoadRecord one, LoadRecord other) {
    return one.extent().filter(other::touches).isPresent();
  }

  public Optional<LoadRecord> at(long timestamp) {
    return writes.stream().filter(write -> write.timestamp == timestamp).findFirst();
  }

  /**
   * Returns whether a write has nothing left to do. An undone one has not until its undo is done.
   */
  public boolean isFinished(LoadRecord write) {
    if (!write.undone) {
      return write.state == WriteState.DONE;
    }
    return !write.hasReached(WriteState.COMMITTING)
        || writes.stream()
            .anyMatch(undo -> undo.undoes == write.timestamp && undo.state == WriteState.DONE);
  }

  /**
   * Returns the writes that forbid undoing this one, should they have touched its cells: later
   * ones, and earlier ones whose cells it may have hidden without saving them.
   */
  public List<LoadRecord> rivalsOf(LoadRecord write) {
    long savedAt = write.savings == null ? 0 : write.savings.at;
    return writes.stream()
        .filter(
            other ->
                other.timestamp != write.timestamp
                    && other.hasReached(WriteState.BUILT)
                    && meet(write, other))
        .filter(
            other ->
                other.timestamp > write.timestamp
                    ? other.stands() || (other.undone && !isFinished(other))
                    : !isFinished(other) || (!other.undone && other.settledAt >= savedAt))
        .collect(toList());
  }

  /** Returns what rules an undo out for good, as far as the record shows. */
  public static Optional<String> whyNoUndo(LoadRecord write) {
    if (write.kind == WriteKind.UNDO) {
      return Optional.of("it is an undo");
    }
    if (!write.hasReached(WriteState.COMMITTING)) {
      return Optional.empty();
    }
    if (write.savings == null) {
      return Optional.of(
          write.fromFirstRelease
              ? "release 0.1 wrote it, and saved nothing"
              : "it ran with --no-undo");
    }
    return write.cleaned ? Optional.of("clean has removed its work folder") : Optional.empty();
  }
}

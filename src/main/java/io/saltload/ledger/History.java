package io.saltload.ledger;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table's writes at one moment, in the order of their timestamps, and the rules of that order.
 */
public final class History {
  public final List<WriteRecord> writes;

  private final Map<Long, WriteRecord> byTimestamp = new HashMap<>();

  History(List<WriteRecord> writes) {
    writes.forEach(write -> byTimestamp.putIfAbsent(write.timestamp, write));
    this.writes =
        writes.stream()
            .sorted(Comparator.comparingLong(write -> write.timestamp))
            .collect(toList());
  }

  public Optional<WriteRecord> at(long timestamp) {
    return Optional.ofNullable(byTimestamp.get(timestamp));
  }

  public long lastTimestamp() {
    return writes.isEmpty() ? 0 : writes.get(writes.size() - 1).timestamp;
  }

  /**
   * Returns the ids of the later writes, still in force, that have changed rows among this one's.
   */
  public List<String> laterWrites(WriteRecord write) {
    return after(write, WriteState.COMMITTING)
        .filter(WriteRecord::stands)
        .map(later -> later.id)
        .collect(toList());
  }

  /**
   * Returns those of them that may have changed or removed a stored value, and not only added rows.
   */
  public List<WriteRecord> laterCorrections(WriteRecord write) {
    return write.extent().stream()
        .flatMap(extent -> correctionsAfter(write.timestamp, extent))
        .collect(toList());
  }

  public Stream<WriteRecord> correctionsAfter(long timestamp, RowScope scope) {
    boolean hasNulls = at(timestamp).filter(write -> write.clearsCells).isPresent();
    return writes.stream()
        .filter(
            later ->
                later.timestamp > timestamp
                    && later.stands()
                    && later.hasReached(WriteState.COMMITTING)
                    && later.touches(scope)
                    && (later.mayCorrect() || (hasNulls && later.widensRows())));
  }

  /**
   * Returns the later writes that its command would meet, were it run anew: for a backfill, in any
   * window.
   */
  public List<String> overwrittenIfRepeated(WriteRecord write) {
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
   * Returns the later writes, still in force, that have begun to clear among this one's rows. One
   * that has not begun will find those rows itself.
   */
  public List<WriteRecord> laterClears(WriteRecord write) {
    return after(write, WriteState.REPLACING)
        .filter(
            later ->
                later.stands()
                    && later.clears != null
                    && write.span != null
                    && later.clears.window().overlaps(write.span))
        .collect(toList());
  }

  /**
   * Returns the later loads, still in force, that have begun to clear single cells among this
   * write's rows.
   */
  public List<WriteRecord> laterCellClears(WriteRecord write) {
    return after(write, WriteState.REPLACING)
        .filter(later -> later.stands() && later.clearsCells)
        .collect(toList());
  }

  /** Returns the writes before a timestamp that may yet change rows in a scope. */
  public List<WriteRecord> unfinishedBefore(long timestamp, RowScope scope) {
    return writes.stream()
        .filter(write -> write.timestamp < timestamp && !isFinished(write) && write.touches(scope))
        .collect(toList());
  }

  /**
   * Returns the timestamps of the later writes that have been undone, and so account for nothing.
   */
  public Set<Long> undoneAfter(WriteRecord write) {
    return after(write, WriteState.COMMITTING)
        .filter(later -> later.undone)
        .map(later -> later.timestamp)
        .collect(toSet());
  }

  /** Returns the undos that may have put cells, by their timestamps. */
  public Map<Long, WriteRecord> undos() {
    return writes.stream()
        .filter(write -> write.kind == WriteKind.UNDO && write.hasReached(WriteState.COMMITTING))
        .collect(Collectors.toMap(undo -> undo.timestamp, undo -> undo));
  }

  /**
   * Returns whether it is too late to fail a write. An undo has begun once it has marked its
   * target.
   */
  public boolean hasBegun(WriteRecord write) {
    return write.hasReached(WriteState.COMMITTING)
        || at(write.undoes).filter(target -> target.undone).isPresent();
  }

  /**
   * Returns whether an undo has come since a write's plan, whose cells would hide those that it has
   * yet to put.
   */
  public boolean isDisplaced(WriteRecord write) {
    return !hasBegun(write) && hasLaterUndo(write);
  }

  public boolean hasLaterUndo(WriteRecord write) {
    return after(write, WriteState.PLANNED)
        .anyMatch(later -> later.kind == WriteKind.UNDO && !later.undone);
  }

  private Stream<WriteRecord> after(WriteRecord write, WriteState reached) {
    return writes.stream()
        .filter(
            later ->
                later.timestamp > write.timestamp
                    && later.hasReached(reached)
                    && meet(write, later));
  }

  private static boolean meet(WriteRecord one, WriteRecord other) {
    return one.extent().filter(other::touches).isPresent();
  }

  /**
   * Returns whether a write has nothing left to do. An undone one has not until its undo is done.
   */
  public boolean isFinished(WriteRecord write) {
    if (write.isInForce()) {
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
  public List<WriteRecord> rivalsOf(WriteRecord write) {
    long savedAt = write.savings == null ? 0 : write.savings.at;
    return writes.stream()
        .filter(
            other ->
                other.timestamp != write.timestamp
                    && other.hasReached(
                        other.kind == WriteKind.UNDO ? WriteState.COMMITTING : WriteState.BUILT)
                    && meet(write, other))
        .filter(
            other ->
                other.timestamp > write.timestamp
                    ? other.stands() || (other.undone && !isFinished(other))
                    : !isFinished(other) || (!other.undone && other.settledAt >= savedAt))
        .collect(toList());
  }

  /** Returns what rules an undo out for good, as far as the record shows. */
  public static Optional<String> whyNoUndo(WriteRecord write) {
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
              : "it saved nothing, as with --no-undo or an encrypted table");
    }
    return write.cleaned ? Optional.of("clean has removed its work folder") : Optional.empty();
  }
}

package io.saltload.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the manual says that each command does, on a table of plain maps. It shares no code with the
 * driver, the proof or the ledger's rules.
 */
final class Rules {
  /** The options that may differ from one run of a command to the next. */
  static final class Flags {
    boolean force;
    boolean noUndo;
    boolean allowsReject;
    boolean allowsNoRemoval;
  }

  final List<Deed> deeds = new ArrayList<>();
  Versions table = new Versions();

  /** When another client last deleted each row. Its marker hides older puts until a compaction. */
  final Map<String, Long> deletedAt = new HashMap<>();

  /** What a reader may have seen during the last run: before it, after its puts and at its end. */
  final List<Map<Place, Map.Entry<Long, String>>> seen = new ArrayList<>();

  private int runs;

  /**
   * Runs a command to its end, and returns its exit code. New writes take the timestamps that are
   * supplied.
   */
  int run(Intent intent, Flags flags, LongSupplier timestamps) {
    runs++;
    seen.clear();
    seen.add(table.shown());
    Deed target = intent.target;
    if (target != null && !target.reached(WriteState.COMMITTING)) {
      target.undone |= target.isInForce();
      return 0;
    }
    Deed earlier = flags.force ? null : earlierRun(intent);
    if (earlier != null && earlier.state == WriteState.DONE) {
      return isVerified(earlier) || isBeyondProof(earlier) ? 0 : 4;
    }
    if (earlier == null && target != null && !canBeUndone(target)) {
      return 2;
    }
    Deed deed = earlier != null ? earlier : plan(intent, timestamps);
    int exit =
        deed.reached(WriteState.COMMITTING) ? resume(deed, flags) : begin(deed, flags, timestamps);
    seen.add(table.shown());
    return exit;
  }

  /**
   * A delete that has finished is a new write when it runs again. Undos of one write are one
   * command.
   */
  private @Nullable Deed earlierRun(Intent intent) {
    Stream<Deed> same =
        deeds.stream()
            .filter(
                deed ->
                    intent.target != null
                        ? intent.target.equals(deed.intent.target)
                        : intent.equals(deed.intent));
    return intent.kind == WriteKind.DELETE
        ? same.reduce((one, next) -> next)
            .filter(last -> last.isInForce() && last.state != WriteState.DONE)
            .orElse(null)
        : same.filter(Deed::isInForce).reduce((one, next) -> next).orElse(null);
  }

  private Deed plan(Intent intent, LongSupplier timestamps) {
    Deed deed = new Deed(intent, timestamps.getAsLong());
    deeds.add(deed);
    return deed;
  }

  private int begin(Deed deed, Flags flags, LongSupplier timestamps) {
    Intent intent = deed.intent;
    if (isRefusedForItsRecords(intent, flags)) {
      return fail(deed, 3);
    }
    if (intent.target != null && !canBeUndone(intent.target)) {
      return fail(deed, 2);
    }
    if ((intent.target == null || !intent.target.undone) && hasLaterUndo(deed)) {
      boolean wouldOverwrite =
          later(deed).anyMatch(other -> other.stands() && other.reached(WriteState.COMMITTING));
      fail(deed, 2);
      return wouldOverwrite ? 2 : runAgain(intent, flags, timestamps);
    }
    if (flags.allowsNoRemoval && removesARow(deed)) {
      return fail(deed, 3);
    }
    if (intent.target != null) {
      deed.cells = returning(intent.target, deed);
      intent.target.undone = true;
    } else {
      deed.saved = flags.noUndo ? null : displacedBy(deed);
      deed.savedIn = runs;
    }
    deed.state = WriteState.COMMITTING;
    put(deed);
    return finish(deed);
  }

  private int runAgain(Intent intent, Flags flags, LongSupplier timestamps) {
    runs--;
    return run(intent, flags, timestamps);
  }

  private static boolean isRefusedForItsRecords(Intent intent, Flags flags) {
    return intent.hasBadRecord && (!flags.allowsReject || intent.clears != null);
  }

  private static int fail(Deed deed, int exit) {
    deed.state = WriteState.FAILED;
    return exit;
  }

  private int resume(Deed deed, Flags flags) {
    if (!showsItsCells(deed)) {
      if (isRefusedForItsRecords(deed.intent, flags)) {
        return 3;
      }
      if (deed.intent.target != null) {
        deed.cells = returning(deed.intent.target, deed);
      }
      put(deed);
    }
    return finish(deed);
  }

  private void put(Deed deed) {
    for (Intent old = deed.intent.replacesFileOf; old != null; old = old.replacesFileOf) {
      for (Deed other : deeds) {
        if (other.intent.equals(old)
            && other.isInForce()
            && !other.reached(WriteState.COMMITTING)) {
          other.state = WriteState.FAILED;
        }
      }
    }
    deed.cells.forEach(
        (place, value) -> {
          if (deletedAt.getOrDefault(place.row(), 0L) < deed.timestamp) {
            table.put(place, deed.timestamp, value);
          }
        });
    seen.add(table.shown());
  }

  private int finish(Deed deed) {
    boolean proved = showsItsCells(deed);
    // Where a later write clears, a row that has this one's cells loses all the older ones with
    // them.
    Set<String> overtaken =
        deed.cells.keySet().stream()
            .filter(
                own ->
                    isClearedLater(deed, own, false)
                        && table.hasAny(
                            (place, timestamp, value) ->
                                place.equals(own) && timestamp == deed.timestamp))
            .map(Place::row)
            .collect(toSet());
    table.remove(
        (place, timestamp, value) ->
            (proved && isToClear(deed, place, timestamp, value, false))
                || (overtaken.contains(place.row()) && timestamp <= deed.timestamp));
    if (!proved) {
      return 4;
    }
    deed.state = WriteState.DONE;
    deed.doneIn = runs;
    return 0;
  }

  /** Returns the exit code of verify. */
  int verify(Deed deed) {
    if (deed.undone) {
      return 2;
    }
    if (!deed.reached(WriteState.COMMITTING)) {
      return 4;
    }
    return isVerified(deed) ? 0 : isBeyondProof(deed) && deed.state == WriteState.DONE ? 2 : 4;
  }

  private boolean isVerified(Deed deed) {
    return showsItsCells(deed)
        && !table.hasAny(
            (place, timestamp, value) -> isToClear(deed, place, timestamp, value, true));
  }

  private boolean isBeyondProof(Deed deed) {
    return deed.isUndo() && !showsItsCells(deed) && hasLaterUndo(deed);
  }

  private boolean showsItsCells(Deed deed) {
    return deed.cells.keySet().stream()
        .allMatch(
            place ->
                isClearedLater(deed, place, false)
                    || table
                        .shown(place)
                        .filter(version -> version.getKey() >= deed.timestamp)
                        .filter(
                            version ->
                                deeds.stream()
                                    .noneMatch(
                                        other ->
                                            other.undone && other.timestamp == version.getKey()))
                        .isPresent());
  }

  boolean isClearedLater(Deed deed, Place place, boolean byFinished) {
    return deeds.stream()
        .anyMatch(
            other ->
                other.timestamp > deed.timestamp
                    && other.stands()
                    && other.reached(byFinished ? WriteState.DONE : WriteState.REPLACING)
                    && other.intent.clears != null
                    && other.intent.clears.contains(place));
  }

  private boolean isToClear(
      Deed deed, Place place, long timestamp, String value, boolean asVerify) {
    Intent intent = deed.intent;
    boolean isOwnToClear =
        (timestamp == deed.timestamp && isClearedLater(deed, place, asVerify))
            || (intent.target != null && isOf(intent.target, deed, place, timestamp, value));
    return (intent.clears != null && intent.clears.contains(place) && timestamp < deed.timestamp)
        || (isOwnToClear && (!asVerify || table.shown(place).orElseThrow().getKey() == timestamp));
  }

  /** A write's cell is still its own when an undo has put it back. */
  private boolean isOf(Deed target, Deed undo, Place place, long timestamp, String value) {
    return value.equals(target.cells.get(place))
        && (timestamp == target.timestamp
            || (timestamp > target.timestamp
                && timestamp < undo.timestamp
                && deeds.stream()
                    .anyMatch(other -> other.isUndo() && other.timestamp == timestamp)));
  }

  private Map<Place, String> displacedBy(Deed deed) {
    Map<Place, String> saved = new TreeMap<>();
    table
        .shown()
        .forEach(
            (place, version) -> {
              if (version.getKey() < deed.timestamp
                  && (deed.cells.containsKey(place)
                      || (deed.intent.clears != null && deed.intent.clears.contains(place)))) {
                saved.put(place, version.getValue());
              }
            });
    return saved;
  }

  private boolean removesARow(Deed deed) {
    Set<String> staying = deed.cells.keySet().stream().map(Place::row).collect(toSet());
    table
        .shown()
        .forEach(
            (place, version) -> {
              if (version.getKey() >= deed.timestamp) {
                staying.add(place.row());
              }
            });
    return displacedBy(deed).keySet().stream().anyMatch(place -> !staying.contains(place.row()));
  }

  /** What other clients have put or deleted since the write stays as they left it. */
  private Map<Place, String> returning(Deed target, Deed undo) {
    Map<Place, String> cells = new TreeMap<>(requireNonNull(target.saved));
    cells
        .keySet()
        .removeIf(
            place -> {
              List<Place> putInRow =
                  target.cells.keySet().stream()
                      .filter(own -> own.row().equals(place.row()))
                      .collect(toList());
              boolean rowIsGone =
                  !putInRow.isEmpty()
                      && putInRow.stream().allMatch(own -> table.shown(own).isEmpty());
              return table
                  .shown(place)
                  .map(
                      now ->
                          now.getKey() > target.timestamp
                              && now.getKey() < undo.timestamp
                              && !isOf(target, undo, place, now.getKey(), now.getValue()))
                  .orElse(rowIsGone || target.cells.containsKey(place));
            });
    return cells;
  }

  private boolean canBeUndone(Deed target) {
    return target.saved != null
        && (target.undone
            || deeds.stream().noneMatch(other -> isRival(other, target) && clashes(other, target)));
  }

  private boolean isRival(Deed other, Deed target) {
    if (other.equals(target)
        || !other.reached(other.isUndo() ? WriteState.COMMITTING : WriteState.BUILT)
        || !other.extent().overlaps(target.extent())) {
      return false;
    }
    return other.timestamp > target.timestamp
        ? other.stands() || (other.undone && !isFinished(other))
        : !isFinished(other) || (!other.undone && other.doneIn > target.savedIn);
  }

  private static boolean clashes(Deed rival, Deed target) {
    if (target.intent.clears != null && rival.timestamp < target.timestamp) {
      return true;
    }
    Intent shape = (rival.intent.target != null ? rival.intent.target : rival).intent;
    return Stream.concat(
            target.cells.keySet().stream(), requireNonNull(target.saved).keySet().stream())
        .anyMatch(
            place ->
                shape.clears != null
                    ? shape.clears.contains(place)
                    : shape.cells.containsKey(place));
  }

  boolean isFinished(Deed deed) {
    return deed.isInForce()
        ? deed.state == WriteState.DONE
        : !deed.reached(WriteState.COMMITTING)
            || deeds.stream()
                .anyMatch(undo -> deed.equals(undo.intent.target) && undo.state == WriteState.DONE);
  }

  private boolean hasLaterUndo(Deed deed) {
    return later(deed).anyMatch(other -> other.isUndo() && other.isInForce());
  }

  private Stream<Deed> later(Deed deed) {
    return deeds.stream()
        .filter(
            other -> other.timestamp > deed.timestamp && other.extent().overlaps(deed.extent()));
  }
}

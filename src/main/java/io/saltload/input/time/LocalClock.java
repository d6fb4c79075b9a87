package io.saltload.input.time;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Places local times in a zone, and keeps what a format has found out beside the last time's
 * milliseconds.
 */
final class LocalClock {
  private static final int NANOS_PER_MILLI = 1_000_000;

  /** The rules that placed it, if the zone has more than one offset. */
  @Nullable ZoneRules rules;

  /** The change that skips or repeats it. It has been given the offset from before. */
  @Nullable ZoneOffsetTransition change;

  /** Whether it has neither an offset nor a zone of its own. */
  boolean isLocal;

  int nanosPastMillis;

  /** Why it cannot be used, though it is in the format. */
  @Nullable String objection;

  private final ZoneId zone;
  private final ZoneNames names;

  LocalClock(ZoneId zone) {
    this.zone = zone;
    names = new ZoneNames(zone);
  }

  void reset() {
    rules = null;
    change = null;
    isLocal = false;
    nanosPastMillis = 0;
    objection = null;
  }

  long millis(LocalDateTime time, @Nullable ZoneId stated) {
    isLocal = stated == null;
    ZoneId in = stated == null ? zone : stated;
    if (in instanceof ZoneOffset) {
      return millis(time, (ZoneOffset) in);
    }
    rules = in.getRules();
    change = rules.getTransition(time);
    return millis(time, change != null ? change.getOffsetBefore() : rules.getOffset(time));
  }

  private long millis(LocalDateTime time, ZoneOffset offset) {
    nanosPastMillis = time.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI;
    return Math.addExact(
        Math.multiplyExact(time.toEpochSecond(offset), 1000),
        time.get(ChronoField.MILLI_OF_SECOND));
  }

  /** A day has one start, even where the clocks skip or repeat its midnight. */
  long startOf(LocalDate day, @Nullable ZoneId stated) {
    long millis = millis(day.atStartOfDay(), stated);
    change = null;
    return millis;
  }

  /** Returns the offset that a name such as EDT has on a day, or null if it is no such name. */
  @Nullable ZoneOffset offsetNamed(String name, LocalDate day) {
    SortedMap<ZoneOffset, String> meanings = names.meaningsOf(name, day);
    if (meanings.size() > 1) {
      objection =
          name
              + " names several zones; pass "
              + meanings.values().stream().map(id -> "--zone " + id).collect(joining(" or "));
    }
    return meanings.isEmpty() ? null : meanings.firstKey();
  }

  /**
   * Takes the time of second 59, and returns its last millisecond if a leap second can follow it.
   */
  static long endOfLeapSecond(long millis) {
    long end = Math.floorDiv(millis, 1000) * 1000 + 999;
    return Math.floorMod(end + 1, 86_400_000) == 0 ? end : TimeFormat.UNREADABLE;
  }
}

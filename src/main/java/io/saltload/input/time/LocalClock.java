package io.saltload.input.time;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * Places local times in a zone. One that daylight saving skips or repeats takes the offset in force
 * before the change, and is flagged so that it can be counted.
 */
final class LocalClock {
  private final ZoneId zone;
  private boolean ambiguous;

  LocalClock(ZoneId zone) {
    this.zone = zone;
  }

  long millis(LocalDateTime time, @Nullable ZoneId stated) {
    ZoneId in = stated == null ? zone : stated;
    if (in instanceof ZoneOffset) {
      return millis(time, (ZoneOffset) in);
    }
    ZoneOffsetTransition change = in.getRules().getTransition(time);
    ambiguous = change != null;
    return millis(time, change != null ? change.getOffsetBefore() : in.getRules().getOffset(time));
  }

  private static long millis(LocalDateTime time, ZoneOffset offset) {
    return Math.addExact(
        Math.multiplyExact(time.toEpochSecond(offset), 1000),
        time.get(ChronoField.MILLI_OF_SECOND));
  }

  void reset() {
    ambiguous = false;
  }

  boolean wasAmbiguous() {
    return ambiguous;
  }

  /**
   * Takes the time of second 59, and returns its last millisecond if a leap second can follow it.
   */
  static long endOfLeapSecond(long millis) {
    long end = Math.floorDiv(millis, 1000) * 1000 + 999;
    return Math.floorMod(end + 1, 86_400_000) == 0 ? end : TimeFormat.UNREADABLE;
  }
}

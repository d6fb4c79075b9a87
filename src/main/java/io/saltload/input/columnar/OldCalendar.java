package io.saltload.input.columnar;

import java.time.Instant;
import java.time.LocalDate;
import org.apache.orc.impl.DateUtils;
import org.jspecify.annotations.Nullable;

/**
 * Spark 2 counted the days before October 1582 in the Julian calendar, and later ones say when they
 * do.
 */
final class OldCalendar {
  private static final long DAY_SECONDS = 86_400;

  private OldCalendar() {}

  static boolean isUsed(@Nullable String sparkVersion, boolean markedAsLegacy) {
    return markedAsLegacy || (sparkVersion != null && sparkVersion.startsWith("2."));
  }

  static LocalDate date(int day, boolean old) {
    return LocalDate.ofEpochDay(old ? DateUtils.convertDateToProleptic(day) : day);
  }

  static Instant instant(Instant stored, boolean old) {
    int day = (int) Math.floorDiv(stored.getEpochSecond(), DAY_SECONDS);
    return old
        ? stored.plusSeconds(DAY_SECONDS * (DateUtils.convertDateToProleptic(day) - day))
        : stored;
  }
}

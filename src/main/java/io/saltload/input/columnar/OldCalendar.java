package io.saltload.input.columnar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.Function;
import org.apache.orc.impl.DateUtils;
import org.jspecify.annotations.Nullable;

/**
 * Spark 2 counted days and times as java.util does: in the Julian calendar before October 1582, and
 * with no local mean time. Spark 3.0 went on doing so for INT96, and later ones say when they do.
 */
final class OldCalendar {
  private static final Instant SAME_FROM = Instant.parse("1900-01-02T00:00:00Z");

  private final boolean isUsed;
  private final boolean isUsedForInt96;
  private final ZoneId zone;

  /** Takes a file's metadata, by key. */
  OldCalendar(Function<String, @Nullable String> metadata) {
    String version = Objects.toString(metadata.apply("org.apache.spark.version"), "");
    isUsed = version.startsWith("2.") || metadata.apply("org.apache.spark.legacyDateTime") != null;
    isUsedForInt96 =
        version.matches("(2|3\\.0)\\..*") || metadata.apply("org.apache.spark.legacyINT96") != null;
    zone =
        TimeZone.getTimeZone(Objects.toString(metadata.apply("org.apache.spark.timeZone"), "UTC"))
            .toZoneId();
  }

  LocalDate date(int day) {
    return LocalDate.ofEpochDay(isUsed ? DateUtils.convertDateToProleptic(day) : day);
  }

  Instant timestamp(Instant stored) {
    return isUsed ? rebased(stored) : stored;
  }

  Instant int96(Instant stored) {
    return isUsedForInt96 ? rebased(stored) : stored;
  }

  /** Keeps what the writer's clock and calendar showed. */
  private Instant rebased(Instant stored) {
    if (stored.isAfter(SAME_FROM)) {
      return stored;
    }
    Instant shown = stored.plusMillis(TimeZone.getTimeZone(zone).getOffset(stored.toEpochMilli()));
    LocalDateTime local = LocalDateTime.ofInstant(shown, ZoneOffset.UTC);
    return local
        .with(
            LocalDate.ofEpochDay(
                DateUtils.convertDateToProleptic((int) local.toLocalDate().toEpochDay())))
        .atZone(zone)
        .toInstant();
  }
}

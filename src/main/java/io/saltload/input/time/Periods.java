package io.saltload.input.time;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Printable;
import io.saltload.internal.key.TimeWindow;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Time cut into equal numbers of days or hours. Days follow the zone's calendar, so one may have 23
 * or 25 hours.
 */
public final class Periods {
  public static final int MOST = 100_000;

  private static final Pattern EVERY = Pattern.compile("([1-9]\\d{0,3})([dh])");
  private static final long HOUR_MILLIS = 3_600_000;

  /**
   * Where periods are counted from if no time is given: a Monday, so that 7d gives calendar weeks.
   */
  private static final LocalDate ORIGIN = LocalDate.of(2024, 1, 1);

  private final boolean days;
  private final int length;
  private final String zone;
  private final long origin;

  /** Period 0 starts with the day or hour of the range's start, if it has one. */
  public Periods(String every, ZoneId zone, TimeWindow range) {
    Matcher step = EVERY.matcher(every);
    if (!step.matches()) {
      throw badOptions(
          "Cannot use --every %s; pass days or hours, such as 1d or 1h", Printable.quote(every));
    }
    days = step.group(2).equals("d");
    length = Integer.parseInt(step.group(1));
    this.zone = zone.getId();
    origin =
        (range.from() == TimeWindow.ALL.from()
                ? ORIGIN.atStartOfDay(zone)
                : Instant.ofEpochMilli(range.from())
                    .atZone(zone)
                    .truncatedTo(days ? ChronoUnit.DAYS : ChronoUnit.HOURS))
            .toInstant()
            .toEpochMilli();
  }

  public long indexOf(long millis) {
    return days
        ? Math.floorDiv(dayOf(millis) - dayOf(origin), length)
        : Math.floorDiv(millis - origin, length * HOUR_MILLIS);
  }

  public long startOf(long index) {
    return days
        ? LocalDate.ofEpochDay(dayOf(origin) + index * length)
            .atStartOfDay(ZoneId.of(zone))
            .toInstant()
            .toEpochMilli()
        : origin + index * length * HOUR_MILLIS;
  }

  private long dayOf(long millis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(millis), ZoneId.of(zone)).toEpochDay();
  }

  /** Returns the periods of a range. The first starts with it, and the last ends with it. */
  public List<TimeWindow> cut(TimeWindow range) {
    long first = indexOf(range.from());
    long last = indexOf(range.to() - 1);
    if (last - first >= MOST) {
      throw badOptions(
          "The range is over the limit of 100,000 windows; shorten it with --from and --to, or"
              + " raise --every");
    }
    return LongStream.rangeClosed(first, last)
        .mapToObj(
            i ->
                new TimeWindow(
                    Math.max(range.from(), startOf(i)), Math.min(range.to(), startOf(i + 1))))
        .collect(toList());
  }
}

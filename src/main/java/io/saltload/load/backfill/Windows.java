package io.saltload.load.backfill;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Printable;
import io.saltload.key.TimeWindow;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A backfill's range cut into windows, and the input paths of each. */
public final class Windows {
  private static final int MOST_WINDOWS = 100_000;
  private static final Pattern EVERY = Pattern.compile("([1-9]\\d{0,3})([dh])");

  /** Braces with a comma in them are a glob. */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{},]+)}");

  private Windows() {}

  /**
   * Days follow the zone's calendar, so one may have 23 or 25 hours. The last window ends with the
   * range.
   */
  public static List<TimeWindow> cut(TimeWindow range, String every, ZoneId zone) {
    Matcher step = EVERY.matcher(every);
    if (!step.matches()) {
      throw badOptions(
          "Cannot use --every %s; pass days or hours, such as 1d or 1h", Printable.quote(every));
    }
    ChronoUnit unit = step.group(2).equals("d") ? ChronoUnit.DAYS : ChronoUnit.HOURS;
    ZonedDateTime start = Instant.ofEpochMilli(range.from()).atZone(zone).truncatedTo(unit);
    List<TimeWindow> windows = new ArrayList<>();
    for (long from = range.from(); from < range.to(); ) {
      if (windows.size() == MOST_WINDOWS) {
        throw badOptions(
            "The range is over the limit of 100,000 windows; shorten it, or raise --every");
      }
      long steps = (windows.size() + 1L) * Integer.parseInt(step.group(1));
      ZonedDateTime end =
          unit == ChronoUnit.DAYS
              ? start.toLocalDate().plusDays(steps).atStartOfDay(zone)
              : start.plusHours(steps);
      windows.add(new TimeWindow(from, Math.min(range.to(), end.toInstant().toEpochMilli())));
      from = end.toInstant().toEpochMilli();
    }
    return windows;
  }

  static boolean hasPattern(List<String> inputs) {
    return inputs.stream().anyMatch(input -> PLACEHOLDER.matcher(input).find());
  }

  /**
   * Fills the patterns for every hour of the window, so that no file inside a longer window is
   * missed.
   */
  public static List<String> inputsFor(TimeWindow window, List<String> inputs, ZoneId zone) {
    Set<String> filled = new LinkedHashSet<>();
    ZonedDateTime hour =
        Instant.ofEpochMilli(window.from()).atZone(zone).truncatedTo(ChronoUnit.HOURS);
    for (; hour.toInstant().toEpochMilli() < window.to(); hour = hour.plusHours(1)) {
      for (String input : inputs) {
        filled.add(fill(input, hour));
      }
    }
    return List.copyOf(filled);
  }

  private static String fill(String input, ZonedDateTime time) {
    return PLACEHOLDER
        .matcher(input)
        .replaceAll(
            found -> {
              try {
                if (found.group(1).contains("Y")) {
                  throw new IllegalArgumentException(
                      "YYYY is the year of the week, and yyyy the year");
                }
                return Matcher.quoteReplacement(
                    DateTimeFormatter.ofPattern(found.group(1), Locale.US).format(time));
              } catch (IllegalArgumentException e) {
                throw badOptions(
                    "Cannot use %s in --input: %s; write a date pattern such as {yyyy-MM-dd} or"
                        + " {yyyy/MM/dd/HH}",
                    found.group(), e.getMessage());
              }
            });
  }
}

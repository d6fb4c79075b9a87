package io.saltload.input.time;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Printable;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A DateTimeFormatter pattern. A missing month or day is the first; a missing time, midnight. */
final class PatternFormat implements TimeFormat {
  private static final Pattern QUOTED = Pattern.compile("'[^']*'");

  /** Spreadsheets drop leading zeros, which is harmless where a separator ends the number. */
  private static final Pattern SEPARATED_PAIR =
      Pattern.compile("(?<![A-Za-z\\]\\[])([MdHh])\\1(?![A-Za-z\\]\\[])");

  /** A quoted text, or else a year of two digits. */
  private static final Pattern SHORT_YEAR = Pattern.compile("'[^']*'|(?<![yu])(yy|uu)(?![yu])");

  private static final ZonedDateTime PROBE =
      ZonedDateTime.of(2023, 11, 14, 22, 13, 20, 0, ZoneOffset.UTC);

  /** A pattern up to its zone's name, and that name. */
  private static final Pattern ZONE_NAME = Pattern.compile("((?:'[^']*+'|[^'z])*+)(z+).*");

  private static final Duration YEARS_AHEAD = Duration.ofDays(2 * 365);

  private final DateTimeFormatter formatter;

  /** Read what stands before a zone's name, and then the name. None if the pattern has no name. */
  private final List<DateTimeFormatter> upToZoneName = new ArrayList<>();

  /** A later time shows that the century was guessed wrongly. */
  private final long latest;

  PatternFormat(String pattern, @Nullable Integer centuryStart) {
    String letters = QUOTED.matcher(pattern).replaceAll("");
    String lenient = SEPARATED_PAIR.matcher(pattern).replaceAll("$1");
    int firstYear = Objects.requireNonNullElse(centuryStart, 2000);
    latest =
        centuryStart == null && hasTwoDigitYear(pattern)
            ? Instant.now().plus(YEARS_AHEAD).toEpochMilli()
            : Long.MAX_VALUE;
    try {
      DateTimeFormatterBuilder builder = builder(lenient, firstYear);
      Matcher named = ZONE_NAME.matcher(lenient);
      if (named.matches()) {
        upToZoneName.add(builder(named.group(1), firstYear).toFormatter(Locale.US));
        upToZoneName.add(builder(named.group(2), firstYear).toFormatter(Locale.US));
      }
      if (letters.contains("y")) {
        builder.parseDefaulting(ChronoField.ERA, 1);
      }
      if (!letters.matches(".*[DwQq].*")) {
        builder
            .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
      }
      formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
      TemporalAccessor probe = formatter.parse(formatter.format(PROBE));
      boolean losesTime =
          letters.matches(".*[HhKkmsS].*") && probe.query(TemporalQueries.localTime()) == null;
      boolean losesMonth = letters.contains("d") && !letters.matches(".*[ML].*");
      if (probe.query(TemporalQueries.localDate()) == null || losesTime || losesMonth) {
        throw new DateTimeException("it does not give a whole date and time");
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw badOptions(
          "Cannot use --time-format %s: %s. Pass one of %s, or a pattern such as 'dd/MM/yyyy"
              + " HH:mm:ss' (yyyy year, MM month, dd day, HH hour, mm minute; hh needs a, for AM or"
              + " PM)",
          Printable.quote(pattern), e.getMessage(), String.join(", ", TimeReader.NAMED.keySet()));
    }
  }

  @Override
  public long read(String text, LocalClock clock) {
    try {
      ParsePosition position = new ParsePosition(0);
      TemporalAccessor raw = formatter.parseUnresolved(text, position);
      if (raw == null || position.getIndex() < text.length()) {
        return UNREADABLE;
      }
      if (has(raw, ChronoField.SECOND_OF_MINUTE, 60) && text.contains("60")) {
        int second =
            text.lastIndexOf(":60") >= 0 ? text.lastIndexOf(":60") + 1 : text.lastIndexOf("60");
        long before = read(text.substring(0, second) + "59" + text.substring(second + 2), clock);
        return before == UNREADABLE ? before : LocalClock.endOfLeapSecond(before);
      }
      // Only the smart style takes 24:00, but it would also take 30 February for the 29th.
      boolean endOfDay = has(raw, ChronoField.HOUR_OF_DAY, 24);
      TemporalAccessor parsed =
          (endOfDay ? formatter.withResolverStyle(ResolverStyle.SMART) : formatter).parse(text);
      LocalDate date = LocalDate.from(parsed);
      if (endOfDay
          && raw.isSupported(ChronoField.DAY_OF_MONTH)
          && !has(raw, ChronoField.DAY_OF_MONTH, date.minusDays(1).getDayOfMonth())) {
        return UNREADABLE;
      }
      LocalTime time = parsed.query(TemporalQueries.localTime());
      ZoneId offset = parsed.query(TemporalQueries.offset());
      ZoneId zone = offset != null ? offset : zoneOf(text, parsed, clock);
      long millis =
          time == null ? clock.startOf(date, zone) : clock.millis(date.atTime(time), zone);
      if (millis > latest) {
        clock.objection =
            "counted from 2000, its year is "
                + date.getYear()
                + "; pass --century-start 1950, or the first year that two digits stand for";
      }
      return millis;
    } catch (DateTimeException | ArithmeticException e) {
      return UNREADABLE;
    }
  }

  private @Nullable ZoneId zoneOf(String text, TemporalAccessor parsed, LocalClock clock) {
    ZoneId region = parsed.query(TemporalQueries.zone());
    if (region == null || upToZoneName.isEmpty()) {
      return region;
    }
    ParsePosition position = new ParsePosition(0);
    boolean reached = upToZoneName.get(0).parseUnresolved(text, position) != null;
    int start = position.getIndex();
    if (!reached || upToZoneName.get(1).parseUnresolved(text, position) == null) {
      return region;
    }
    return Objects.requireNonNullElse(
        clock.offsetNamed(text.substring(start, position.getIndex()), LocalDate.from(parsed)),
        region);
  }

  private static boolean has(TemporalAccessor fields, ChronoField field, int value) {
    return fields.isSupported(field) && fields.getLong(field) == value;
  }

  private static DateTimeFormatterBuilder builder(String pattern, int centuryStart) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    int done = 0;
    for (Matcher year = SHORT_YEAR.matcher(pattern); year.find(); ) {
      if (year.group(1) != null && centuryStart != 2000) {
        builder
            .appendPattern(pattern.substring(done, year.start()))
            .appendValueReduced(
                year.group(1).equals("yy") ? ChronoField.YEAR_OF_ERA : ChronoField.YEAR,
                2,
                2,
                centuryStart);
        done = year.end();
      }
    }
    return builder.appendPattern(pattern.substring(done));
  }

  private static boolean hasTwoDigitYear(String pattern) {
    return SHORT_YEAR.matcher(pattern).results().anyMatch(found -> found.group(1) != null);
  }
}

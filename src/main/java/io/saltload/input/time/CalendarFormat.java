package io.saltload.input.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Dates whose order cannot be mistaken, each with an optional time of day and offset. A cursor
 * reads them, as no DateTimeFormatter takes all their spellings, and this runs once for every
 * record.
 */
enum CalendarFormat implements TimeFormat {
  ISO,
  YEAR_FIRST,
  MONTH_NAME;

  private static final Pattern NAMED_DATE =
      Pattern.compile(
          "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},?"
              + " )?(?:(?<day1>\\d{1,2})(?:st|nd|rd|th|\\.)?[ /-]?(?<month1>[a-z]{3,9})[.,]?["
              + " /-]?(?<year1>\\d{4})|(?<month2>[a-z]{3,9})\\.?["
              + " /-]{1,2}(?<day2>\\d{1,2})(?:st|nd|rd|th)?,?["
              + " /-](?<year2>\\d{4})|(?<year3>\\d{4})[ /-](?<month3>[a-z]{3,9})["
              + " /-](?<day3>\\d{1,2}))",
          Pattern.CASE_INSENSITIVE);

  @Override
  public long read(String text, LocalClock clock) {
    Cursor in = new Cursor(text);
    try {
      LocalDate date = this == MONTH_NAME ? namedDate(in) : numericDate(in);
      if (date == null) {
        return UNREADABLE;
      }
      if (in.atEnd()) {
        return clock.startOf(date, null);
      }
      // In this order: a comma or "at" after a month name, and a colon in web server logs.
      boolean separated =
          in.take('T')
              || in.take('t')
              || (this == MONTH_NAME && (in.take(',') || in.take(" at") || in.take(':')));
      if (!in.spaces() && !separated) {
        return UNREADABLE;
      }
      LocalDateTime time = timeOfDay(in, date);
      in.spaces();
      ZoneId offset = in.atEnd() ? null : offset(in, date, clock);
      if (time == null || !in.atEnd()) {
        return UNREADABLE;
      }
      long millis = clock.millis(time, offset);
      return in.leapSecond ? LocalClock.endOfLeapSecond(millis) : millis;
    } catch (DateTimeException noSuchDate) {
      return UNREADABLE;
    }
  }

  private @Nullable LocalDate numericDate(Cursor in) {
    int year = in.digits(4, 4);
    if (year < 0) {
      return null;
    }
    if (this == ISO && in.text.length() > 8 && in.text.charAt(8) == 'T') {
      return LocalDate.of(year, in.digits(2, 2), in.digits(2, 2));
    }
    char separator = this == ISO ? '-' : in.text.startsWith(".", 4) ? '.' : '/';
    int month = in.take(separator) ? in.digits(1, 2) : -1;
    int day = in.take(separator) ? in.digits(1, 2) : -1;
    return month < 0 || day < 0 ? null : LocalDate.of(year, month, day);
  }

  private static @Nullable LocalDate namedDate(Cursor in) {
    Matcher date = NAMED_DATE.matcher(in.text);
    if (!date.lookingAt()) {
      return null;
    }
    in.at = date.end();
    int form = date.group("day1") != null ? 1 : date.group("day2") != null ? 2 : 3;
    String name = date.group("month" + form).toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)) {
        return LocalDate.of(
            Integer.parseInt(date.group("year" + form)),
            month,
            Integer.parseInt(date.group("day" + form)));
      }
    }
    return null;
  }

  private static @Nullable LocalDateTime timeOfDay(Cursor in, LocalDate date) {
    int hour = in.digits(1, 2);
    boolean colons = in.take(':');
    int minute = in.digits(2, 2);
    boolean hasSeconds = colons ? in.take(':') : in.atDigit();
    int second = hasSeconds ? in.digits(2, 2) : 0;
    if (hour < 0 || minute < 0 || second < 0) {
      return null;
    }
    int nanos = 0;
    if (hasSeconds && (in.take('.') || in.take(','))) {
      if (!in.atDigit()) {
        return null;
      }
      for (int weight = 100_000_000; in.atDigit(); weight /= 10) {
        nanos += weight * in.digits(1, 1);
      }
    }
    in.spaces();
    boolean afternoon = in.take("PM");
    if (afternoon || in.take("AM")) {
      if (hour < 1 || hour > 12) {
        return null;
      }
      hour = hour % 12 + (afternoon ? 12 : 0);
    }
    if (hour == 24 && minute + second + nanos == 0) {
      return date.plusDays(1).atStartOfDay();
    }
    in.leapSecond = second == 60;
    return date.atTime(hour, minute, in.leapSecond ? 59 : second, nanos);
  }

  private static ZoneOffset offset(Cursor in, LocalDate date, LocalClock clock) {
    if (in.take('Z') || in.take('z') || ((in.take("UTC") || in.take("GMT")) && in.atEnd())) {
      return ZoneOffset.UTC;
    }
    String rest = in.text.substring(in.at);
    ZoneOffset named =
        rest.length() > 2 && rest.chars().allMatch(Character::isUpperCase)
            ? clock.offsetNamed(rest, date)
            : null;
    if (named != null) {
      in.at = in.text.length();
      return named;
    }
    int sign = in.take('+') ? 1 : in.take('-') ? -1 : 0;
    int hours = in.digits(2, 2);
    int minutes = in.take(':') || in.atDigit() ? in.digits(2, 2) : 0;
    if (sign == 0 || hours < 0 || minutes < 0) {
      throw new DateTimeException("No offset");
    }
    return ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
  }

  private static final class Cursor {
    private final String text;
    private int at;
    private boolean leapSecond;

    Cursor(String text) {
      this.text = text;
    }

    boolean atEnd() {
      return at == text.length();
    }

    boolean atDigit() {
      return !atEnd() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    boolean take(char c) {
      boolean found = !atEnd() && text.charAt(at) == c;
      at += found ? 1 : 0;
      return found;
    }

    boolean take(String word) {
      boolean found = text.regionMatches(true, at, word, 0, word.length());
      at += found ? word.length() : 0;
      return found;
    }

    /** Moves past spaces, no-break ones too, and returns whether there were any. */
    boolean spaces() {
      int from = at;
      while (!atEnd() && Character.isSpaceChar(text.charAt(at))) {
        at++;
      }
      return at > from;
    }

    /** Returns the number that comes next, or -1 if it has too few digits. */
    int digits(int fewest, int most) {
      int from = at;
      int value = 0;
      while (at - from < most && atDigit()) {
        value = value * 10 + (text.charAt(at++) - '0');
      }
      return at - from < fewest ? -1 : value;
    }
  }
}

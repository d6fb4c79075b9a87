package io.saltload.internal;

import java.util.Optional;

/** Finds the slips in a date pattern that would print a likely, but wrong, time. */
public final class DatePatterns {
  private DatePatterns() {}

  /** Returns what is wrong, if a letter does not suit the others. */
  public static Optional<String> slipIn(String pattern) {
    String letters = pattern.replaceAll("'[^']*'", "");
    if (has(letters, "Y") && has(letters, "Md") && !has(letters, "w")) {
      return Optional.of("YYYY is the year of the week, and yyyy the year");
    }
    if (has(letters, "D") && has(letters, "M")) {
      return Optional.of("DD is the day of the year, and dd the day of the month");
    }
    if (has(letters, "hK") && has(letters, "dD") && !has(letters, "aB")) {
      return Optional.of("hh is an hour of 12, and HH one of 24");
    }
    if (has(letters, "m") && has(letters, "yud") && !has(letters, "HhKk")) {
      return Optional.of("mm is the minute, and MM the month");
    }
    return Optional.empty();
  }

  private static boolean has(String letters, String anyOf) {
    return anyOf.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
  }
}

package io.saltload.input.time;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A count of units since 1970, with an optional sign and fraction. */
enum EpochFormat implements TimeFormat {
  SECONDS(3, 9, 10),
  MILLIS(0, 11, 13),
  MICROS(-3, 15, 16),
  NANOS(-6, 18, 19);

  private static final int LONGEST = 40;
  private static final Pattern COMPACT_DATE =
      Pattern.compile(
          "(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])(([01]\\d|2[0-4])([0-5]\\d){0,2})?");

  private final int powerToMillis;
  private final int fewestDigits;
  private final int mostDigits;

  EpochFormat(int powerToMillis, int fewestDigits, int mostDigits) {
    this.powerToMillis = powerToMillis;
    this.fewestDigits = fewestDigits;
    this.mostDigits = mostDigits;
  }

  @Override
  public long read(String text, LocalClock clock) {
    int digits = wholeDigits(text);
    if (digits == 0) {
      return UNREADABLE;
    }
    // Most feeds are plain milliseconds, which need no BigDecimal.
    if (this == MILLIS && digits == text.length() && digits < 19) {
      return Long.parseLong(text);
    }
    BigDecimal exact = new BigDecimal(text).movePointRight(powerToMillis);
    BigDecimal whole = exact.setScale(0, RoundingMode.FLOOR);
    clock.nanosPastMillis = exact.subtract(whole).movePointRight(6).intValue();
    BigInteger millis = whole.toBigInteger();
    return millis.bitLength() < Long.SIZE - 1 ? millis.longValue() : Long.MAX_VALUE;
  }

  /** Returns the unit in which a number of this size is a plausible time, if there is just one. */
  static @Nullable EpochFormat suggestedBy(String text) {
    int digits = wholeDigits(text);
    for (EpochFormat unit : values()) {
      if (digits >= unit.fewestDigits && digits <= unit.mostDigits) {
        return unit;
      }
    }
    return null;
  }

  /** Returns whether a number could as well be a date such as 20240101. */
  static boolean looksLikeDate(String text) {
    return COMPACT_DATE.matcher(text).matches();
  }

  /** Returns the digits before the decimal point, or 0 if the text is not a plain number. */
  static int wholeDigits(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int point = text.indexOf('.');
    if (text.length() > LONGEST || point == text.length() - 1) {
      return 0;
    }
    for (int i = start; i < text.length(); i++) {
      if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
        return 0;
      }
    }
    return (point < 0 ? text.length() : point) - start;
  }
}

package io.saltload.internal.key;

import java.time.Instant;
import java.util.OptionalLong;

/** The time part of a row key, written so that byte order is time order. */
public final class KeyTime {
  /** The earliest time in a key, inclusive: 0001-01-01T00:00:00Z. */
  public static final long MIN_MILLIS = -62_135_596_800_000L;

  /** The latest time in a key, inclusive: the largest of 13 digits, in November 2286. */
  public static final long MAX_MILLIS = 9_999_999_999_999L;

  private static final long NEGATIVE_BIAS = 100_000_000_000_000L;

  private KeyTime() {}

  /** Returns whether a key can hold this time. */
  public static boolean fits(long millis) {
    return millis >= MIN_MILLIS && millis <= MAX_MILLIS;
  }

  static int length(long millis) {
    return millis < 0 ? 15 : 13;
  }

  /** Writes the time at {@code offset} and returns the offset after it. */
  static int write(long millis, byte[] key, int offset) {
    if (!fits(millis)) {
      throw new IllegalArgumentException(
          "A key holds years 0001 to 2286, not " + Instant.ofEpochMilli(millis));
    }
    int end = offset + length(millis);
    long digits = millis < 0 ? NEGATIVE_BIAS + millis : millis;
    for (int i = end - 1; i >= offset; i--) {
      key[i] = (byte) ('0' + digits % 10);
      digits /= 10;
    }
    if (millis < 0) {
      key[offset] = '-';
    }
    return end;
  }

  /** Returns the epoch milliseconds at {@code start}, or nothing if the key has another shape. */
  static OptionalLong read(byte[] key, int start) {
    if (key.length <= start || KeyLayout.saltOf(key) < 0) {
      return OptionalLong.empty();
    }
    boolean negative = key[start] == '-';
    int end = start + length(negative ? -1 : 0);
    if (key.length < end || (key.length > end && isDigit(key[end]))) {
      return OptionalLong.empty();
    }
    long digits = 0;
    for (int i = negative ? start + 1 : start; i < end; i++) {
      if (!isDigit(key[i])) {
        return OptionalLong.empty();
      }
      digits = digits * 10 + (key[i] - '0');
    }
    return OptionalLong.of(negative ? digits - NEGATIVE_BIAS : digits);
  }

  static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}

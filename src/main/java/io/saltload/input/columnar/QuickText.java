package io.saltload.input.columnar;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;

/**
 * Prints instants and doubles straight to bytes, with the text that {@code Instant.toString} and
 * Java 19's {@code Double.toString} give. Through those, they cost more than the rest of reading a
 * record. Not thread-safe.
 */
final class QuickText {
  /** As in -2.2250738585072014E-308. */
  static final int LONGEST_DOUBLE = 24;

  private static final int DAY_SECONDS = 86_400;
  private static final int MILLION = 1_000_000;
  private static final int BILLION = 1_000_000_000;

  /** Outside these, Java prints an exponent. */
  private static final double LEAST_PLAIN = 1e-3;

  private static final double PAST_PLAIN = 1e7;

  private final byte[] buffer = new byte[40];
  private long day = Long.MIN_VALUE;
  private byte[] date = {};

  byte[] of(Instant instant) {
    long itsDay = Math.floorDiv(instant.getEpochSecond(), DAY_SECONDS);
    if (itsDay != day) {
      date = LocalDate.ofEpochDay(itsDay).toString().getBytes(US_ASCII);
      day = itsDay;
    }
    System.arraycopy(date, 0, buffer, 0, date.length);
    int second = Math.floorMod(instant.getEpochSecond(), DAY_SECONDS);
    int end = put('T', 100 + second / 3600, buffer, date.length);
    end = put(':', 100 + second / 60 % 60, buffer, end);
    end = put(':', 100 + second % 60, buffer, end);
    int nanos = instant.getNano();
    if (nanos > 0) {
      int spareZeros = nanos % MILLION == 0 ? 6 : nanos % 1000 == 0 ? 3 : 0;
      end = put('.', BILLION + nanos, buffer, end) - spareZeros;
    }
    buffer[end] = 'Z';
    return Arrays.copyOf(buffer, end + 1);
  }

  byte[] of(double value) {
    return Arrays.copyOf(buffer, print(value, buffer));
  }

  /** Returns the text's length. */
  static int print(double value, byte[] text) {
    double size = Math.abs(value);
    long millionths = (long) (size * MILLION + 0.5);
    // No two decimals of 13 digits share a double, so one that reads back is the shortest.
    if (size < LEAST_PLAIN || size >= PAST_PLAIN || millionths / (double) MILLION != size) {
      byte[] general = NumberOutput.toString(value, true).getBytes(US_ASCII);
      System.arraycopy(general, 0, text, 0, general.length);
      return general.length;
    }
    text[0] = '-';
    int point = NumberOutput.outputInt((int) (millionths / MILLION), text, value < 0 ? 1 : 0);
    int end = put('.', MILLION + (int) (millionths % MILLION), text, point);
    while (end > point + 2 && text[end - 1] == '0') {
      end--;
    }
    return end;
  }

  /** Puts a mark in place of a number's leading 1, which is there to keep the zeros after it. */
  private static int put(char mark, int number, byte[] text, int at) {
    int end = NumberOutput.outputInt(number, text, at);
    text[at] = (byte) mark;
    return end;
  }
}

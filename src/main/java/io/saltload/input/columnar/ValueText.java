package io.saltload.input.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.gson.JsonPrimitive;
import io.saltload.internal.JsonBytes;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The text of a columnar value, the same from every format and on every JVM. */
final class ValueText {
  private static final int MILLIONTHS = 1_000_000;

  private ValueText() {}

  static byte[] of(Object value) {
    return value instanceof byte[]
        ? (byte[]) value
        : value instanceof Double ? ofDouble((Double) value) : string(value).getBytes(UTF_8);
  }

  /**
   * Most measurements have few decimals. Two decimals of up to 15 digits are never the same double,
   * so one that reads back is the shortest.
   */
  static byte[] ofDouble(double value) {
    double size = Math.abs(value);
    long digits = (long) (size * MILLIONTHS + 0.5);
    if (!(size >= 1e-3 && size < 1e7 && digits / (double) MILLIONTHS == size)) {
      return string(value).getBytes(UTF_8);
    }
    int whole = (int) (digits / MILLIONTHS);
    int part = (int) (digits % MILLIONTHS);
    int decimals = 6;
    for (; decimals > 1 && part % 10 == 0; decimals--) {
      part /= 10;
    }
    int point = value < 0 ? 2 : 1;
    for (int bound = 10; bound <= whole; bound *= 10) {
      point++;
    }
    byte[] text = new byte[point + 1 + decimals];
    for (int at = text.length - 1; at > point; at--, part /= 10) {
      text[at] = (byte) ('0' + part % 10);
    }
    text[point] = '.';
    for (int at = point - 1; at >= 0; at--, whole /= 10) {
      text[at] = (byte) (at == 0 && value < 0 ? '-' : '0' + whole % 10);
    }
    return text;
  }

  static String string(Object value) {
    if (value instanceof Double) {
      return NumberOutput.toString((Double) value, true);
    }
    if (value instanceof Float) {
      return NumberOutput.toString((Float) value, true);
    }
    if (value instanceof byte[]) {
      return new String((byte[]) value, UTF_8);
    }
    if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    }
    // Their own toString leaves out seconds that are zero.
    if (value instanceof LocalDateTime) {
      return ((LocalDateTime) value).toInstant(ZoneOffset.UTC).toString().replace("Z", "");
    }
    if (value instanceof LocalTime) {
      return string(((LocalTime) value).atDate(LocalDate.EPOCH)).replaceFirst(".*T", "");
    }
    return value instanceof List || value instanceof Map ? json(value) : value.toString();
  }

  private static String json(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    if (value instanceof List) {
      return ((List<?>) value).stream().map(ValueText::json).collect(joining(",", "[", "]"));
    }
    if (value instanceof Map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(
                  entry -> new JsonPrimitive(string(entry.getKey())) + ":" + json(entry.getValue()))
              .collect(joining(",", "{", "}"));
    }
    boolean bare =
        value instanceof Boolean
            || (value instanceof Number && Double.isFinite(((Number) value).doubleValue()));
    return bare ? string(value) : JsonBytes.of(of(value)).toString();
  }

  static LocalDateTime local(Instant asIfUtc) {
    return LocalDateTime.ofInstant(asIfUtc, ZoneOffset.UTC);
  }
}

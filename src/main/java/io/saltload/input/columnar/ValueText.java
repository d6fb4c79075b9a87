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
  private ValueText() {}

  static byte[] of(Object value) {
    return value instanceof byte[] ? (byte[]) value : string(value).getBytes(UTF_8);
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

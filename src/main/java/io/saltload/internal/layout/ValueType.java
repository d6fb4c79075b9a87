package io.saltload.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.FloatText;
import io.saltload.internal.Printable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** What a column holds. Each is stored as HBase's {@code Bytes.toBytes} writes it. */
public enum ValueType {
  /** Text, or any bytes. */
  STRING,
  /** Read from true, false, t, f, yes, no, 1 or 0, in any letter case. */
  BOOLEAN,
  /** 32 bits. */
  INT,
  /** 64 bits. */
  LONG,
  /** 32 bits, rounded to the nearest. */
  FLOAT,
  /** 64 bits, rounded to the nearest. */
  DOUBLE,
  /** Exact, with the scale that it was written with. */
  DECIMAL;

  private static final int MOST_DIGITS = 400;

  /** Returns the name that options and layouts use. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the Boolean or Number that a row shows as this very text, if this type has one. */
  public Optional<Object> exactValueOf(String text) {
    byte[] stored = encode(text);
    if (stored == null || !text.equals(decode(stored))) {
      return Optional.empty();
    }
    switch (this) {
      case BOOLEAN:
        return Optional.of(Bytes.toBoolean(stored));
      case INT:
        return Optional.of(Bytes.toInt(stored));
      case LONG:
        return Optional.of(Bytes.toLong(stored));
      case FLOAT:
        return Optional.of(Bytes.toFloat(stored));
      case DOUBLE:
        return Optional.of(Bytes.toDouble(stored));
      default:
        return Optional.of(Bytes.toBigDecimal(stored));
    }
  }

  public byte[] require(String column, String text) {
    byte[] stored = encode(text);
    if (stored == null) {
      throw new IllegalArgumentException(
          "cannot read "
              + Printable.quote(text)
              + " in the column "
              + Printable.quote(column)
              + " as "
              + word());
    }
    return stored;
  }

  /** Returns the stored form of a text, or null if this type cannot hold it. */
  private byte @Nullable [] encode(String text) {
    try {
      switch (this) {
        case BOOLEAN:
          return truth(text.toLowerCase(Locale.ROOT));
        case INT:
          return Bytes.toBytes(Math.toIntExact(whole(text)));
        case LONG:
          return Bytes.toBytes(whole(text));
        case FLOAT:
          return Bytes.toBytes((float) floating(text, Float::parseFloat));
        case DOUBLE:
          return Bytes.toBytes(floating(text, Double::parseDouble));
        case DECIMAL:
          return Bytes.toBytes(decimal(text));
        default:
          return text.getBytes(UTF_8);
      }
    } catch (NumberFormatException | ArithmeticException doesNotFit) {
      return null;
    }
  }

  private static byte @Nullable [] truth(String text) {
    boolean yes = List.of("true", "t", "yes", "1").contains(text);
    return yes || List.of("false", "f", "no", "0").contains(text) ? Bytes.toBytes(yes) : null;
  }

  /** pandas writes 3.0 in a column of whole numbers that has a gap. */
  private static long whole(String text) {
    return decimal(text).longValueExact();
  }

  private static BigDecimal decimal(String text) {
    BigDecimal number = text.length() > MOST_DIGITS ? null : new BigDecimal(text);
    if (number == null || Math.abs((long) number.scale()) > MOST_DIGITS) {
      throw new NumberFormatException();
    }
    return number.setScale(Math.max(0, number.scale()));
  }

  /** Java's parser alone would take 1d and hexadecimal, and turn 1e999 into infinity. */
  private static double floating(String text, java.util.function.ToDoubleFunction<String> parser) {
    if (text.chars().allMatch(c -> (c >= '0' && c <= '9') || ".+-eE".indexOf(c) >= 0)) {
      double value = parser.applyAsDouble(text);
      if (Double.isFinite(value) && (value != 0 || new BigDecimal(text).signum() == 0)) {
        return value;
      }
    } else if (text.equalsIgnoreCase("nan")) {
      return Double.NaN;
    } else if (text.matches("(?i)[+-]?inf(inity)?")) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    throw new NumberFormatException();
  }

  /** Returns whether bytes are the stored form of one of its values. Never so for text. */
  public boolean holds(byte[] stored) {
    return decode(stored) != null;
  }

  /** Returns the text of a stored value, or null if another client has stored something else. */
  @Nullable String decode(byte[] stored) {
    switch (this) {
      case BOOLEAN:
        return stored.length == 1 ? Boolean.toString(Bytes.toBoolean(stored)) : null;
      case INT:
        return stored.length == Integer.BYTES ? Integer.toString(Bytes.toInt(stored)) : null;
      case LONG:
        return stored.length == Long.BYTES ? Long.toString(Bytes.toLong(stored)) : null;
      case FLOAT:
        return stored.length == Float.BYTES ? FloatText.of(Bytes.toFloat(stored)) : null;
      case DOUBLE:
        return stored.length == Double.BYTES ? FloatText.of(Bytes.toDouble(stored)) : null;
      case DECIMAL:
        return stored.length > Integer.BYTES && Math.abs((long) Bytes.toInt(stored)) <= MOST_DIGITS
            ? Bytes.toBigDecimal(stored).toPlainString()
            : null;
      default:
        return null;
    }
  }
}

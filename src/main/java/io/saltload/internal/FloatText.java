package io.saltload.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Predicate;

/** The shortest text that reads back as the same number, spelled as Java 19 does, on any JVM. */
public final class FloatText {
  private FloatText() {}

  public static String of(double value) {
    String usual = Double.toString(value);
    return !Double.isFinite(value)
            || value == 0
            || (Math.abs(value) >= Double.MIN_NORMAL && digits(usual) <= 15)
        ? usual
        : spell(
            shortest(new BigDecimal(value), near -> Double.parseDouble(near.toString()) == value));
  }

  public static String of(float value) {
    String usual = Float.toString(value);
    return !Float.isFinite(value)
            || value == 0
            || (Math.abs(value) >= Float.MIN_NORMAL && digits(usual) <= 6)
        ? usual
        : spell(
            shortest(new BigDecimal(value), near -> Float.parseFloat(near.toString()) == value));
  }

  /** Older JVMs may print too many digits, but with few enough there is only one choice. */
  private static int digits(String text) {
    return new BigDecimal(text).precision();
  }

  private static BigDecimal shortest(BigDecimal exact, Predicate<BigDecimal> readsBack) {
    for (int digits = 2; ; digits++) {
      // At a power of two, the nearer neighbour may not read back while the other does.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal near = exact.round(new MathContext(digits, mode));
        if (readsBack.test(near)) {
          return near.stripTrailingZeros();
        }
      }
    }
  }

  private static String spell(BigDecimal number) {
    int exponent = number.precision() - number.scale() - 1;
    boolean plain = exponent >= -3 && exponent < 7;
    String digits = (plain ? number : number.scaleByPowerOfTen(-exponent)).toPlainString();
    return digits + (digits.contains(".") ? "" : ".0") + (plain ? "" : "E" + exponent);
  }
}

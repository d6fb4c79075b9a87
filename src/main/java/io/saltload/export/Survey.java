package io.saltload.export;

import io.saltload.input.record.Limits;
import io.saltload.internal.JsonBytes;
import java.math.BigDecimal;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The fields that an export's rows have, and what each must be able to hold. */
final class Survey {
  /** What one field's values have needed. */
  static final class Needs {
    boolean bytes;

    /** Whether a value is not of the column's type, which text never is. */
    boolean text;

    /** Of decimals: the digits before the point, and the fewest and most after it. */
    int wholeDigits;

    int leastScale = Integer.MAX_VALUE;
    int mostScale;

    void note(byte[] value, Optional<Object> typed) {
      text |= typed.isEmpty();
      bytes = bytes || (typed.isEmpty() && !JsonBytes.isText(value));
      if (typed.isPresent() && typed.get() instanceof BigDecimal) {
        BigDecimal number = (BigDecimal) typed.get();
        widen(number.precision() - number.scale(), number.scale(), number.scale());
      }
    }

    private void widen(int whole, int least, int most) {
      wholeDigits = Math.max(wholeDigits, whole);
      leastScale = Math.min(leastScale, least);
      mostScale = Math.max(mostScale, most);
    }

    private void add(Needs other) {
      bytes |= other.bytes;
      text |= other.text;
      widen(other.wholeDigits, other.leastScale, other.mostScale);
    }
  }

  /** It stops growing at one over the limit. */
  final NavigableMap<String, Needs> columns = new TreeMap<>();

  Needs of(String name) {
    return columns.size() > Limits.COLUMNS
        ? new Needs()
        : columns.computeIfAbsent(name, unused -> new Needs());
  }

  void add(Survey other) {
    other.columns.forEach((name, needs) -> of(name).add(needs));
  }
}

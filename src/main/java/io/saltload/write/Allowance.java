package io.saltload.write;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Printable;
import java.math.BigDecimal;

/** How many of something an option allows: a count, or a percentage. */
public final class Allowance {
  private final String text;

  public Allowance(String option, String text) {
    if (!text.matches("\\d{1,18}|(100|\\d{0,2}\\.\\d{1,12}|\\d{1,2})%")) {
      throw badOptions(
          "Cannot use %s %s; pass a count such as 10, or a percentage such as 0.5%%",
          option, Printable.quote(text));
    }
    this.text = text;
  }

  public boolean isShare() {
    return text.endsWith("%");
  }

  public boolean allows(long count, long outOf) {
    BigDecimal amount = new BigDecimal(text.replace("%", ""));
    BigDecimal most =
        isShare() ? amount.multiply(BigDecimal.valueOf(outOf)).movePointLeft(2) : amount;
    return BigDecimal.valueOf(count).compareTo(most) <= 0;
  }

  @Override
  public String toString() {
    return text;
  }
}

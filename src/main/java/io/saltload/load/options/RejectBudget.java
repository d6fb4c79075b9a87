package io.saltload.load.options;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Printable;
import io.saltload.mapping.Counts;
import java.math.BigDecimal;

/** How many rejects a load may have: a count, or a percentage of the records read. */
public final class RejectBudget {
  public static final RejectBudget NONE = new RejectBudget("0");

  private final String text;

  public RejectBudget(String text) {
    if (!text.matches("\\d{1,18}|(100|\\d{0,2}\\.\\d{1,12}|\\d{1,2})%")) {
      throw badOptions(
          "Cannot use --max-rejects %s; pass a count such as 10, or a percentage such as 0.5%%",
          Printable.quote(text));
    }
    this.text = text;
  }

  public boolean allows(Counts counts) {
    BigDecimal amount = new BigDecimal(text.replace("%", ""));
    BigDecimal most =
        text.endsWith("%")
            ? amount.multiply(BigDecimal.valueOf(counts.read)).movePointLeft(2)
            : amount;
    return BigDecimal.valueOf(counts.rejected).compareTo(most) <= 0;
  }

  @Override
  public String toString() {
    return text;
  }
}

package io.saltload.build.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.ValueType;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds ids that the tool which wrote them has likely changed, so that they would split one series
 * of rows in two.
 */
final class IdSlips {
  /** A whole number as a column of doubles prints it. */
  private static final Pattern AS_DOUBLE =
      Pattern.compile("-?\\d+\\.0+|-?\\d(\\.\\d+[eE]\\+?|[eE]\\+)\\d{1,2}");

  private static final double EXACT_IN_A_DOUBLE = 0x1p53;

  /** By id column: the type that an option or the table gives it, if any does. */
  private final @Nullable ValueType[] types;

  IdSlips(List<String> idColumns, RowOptions options, ColumnTypes stored) {
    types = new ValueType[idColumns.size()];
    for (int i = 0; i < types.length; i++) {
      String qualifier =
          options.qualifiersOf(idColumns.get(i)).stream().findFirst().orElse(idColumns.get(i));
      types[i] =
          stored.of(qualifier) != ValueType.STRING
              ? stored.of(qualifier)
              : options.statedTypes.get(qualifier);
    }
  }

  private static boolean isAsDouble(Fields fields, int field) {
    for (int at = fields.starts()[field]; at < fields.ends()[field]; at++) {
      byte b = fields.bytes()[at];
      if (b != '-' && (b < '0' || b > '9')) {
        return (b == '.' || b == 'e' || b == 'E')
            && AS_DOUBLE.matcher(fields.text(field)).matches();
      }
    }
    return false;
  }

  /** Writes such an id as a whole number, where its type is one. */
  void mend(Fields fields, int[] idFields) throws BadRecordException {
    for (int i = 0; i < types.length; i++) {
      if ((types[i] == ValueType.INT || types[i] == ValueType.LONG)
          && isAsDouble(fields, idFields[i])) {
        BigDecimal number = new BigDecimal(fields.text(idFields[i]));
        if (number.stripTrailingZeros().scale() > 0
            || Math.abs(number.doubleValue()) >= EXACT_IN_A_DOUBLE) {
          throw new BadRecordException(
              BadRecordException.Reason.ID,
              "the id "
                  + Printable.quote(fields.text(idFields[i]))
                  + " is no whole number that a double holds exactly; write it out in full");
        }
        fields.set(idFields[i], number.toBigInteger().toString().getBytes(UTF_8));
      }
    }
  }

  /** Returns why a record's id may not be as it was meant, with the options that settle it. */
  @Nullable String doubt(Fields fields, int[] idFields, boolean mayBePadded) {
    for (int i = 0; i < types.length; i++) {
      int field = idFields[i];
      if (types[i] == null && isAsDouble(fields, field)) {
        String name = fields.names().get(field);
        return String.format(
            "the id %s may be a whole number that has passed through a double. Pass --types %s=long"
                + " if it is, or --types %s=string to take it as it is written",
            Printable.quote(fields.text(field)), name, name);
      }
      if (mayBePadded
          && (fields.bytes()[fields.starts()[field]] == ' '
              || fields.bytes()[fields.ends()[field] - 1] == ' ')) {
        return "the id "
            + Printable.quote(fields.text(field))
            + " has a space around it. Pass --trim to drop such spaces, or --trim=false to keep"
            + " them";
      }
    }
    return null;
  }
}

package io.saltload.table;

import io.saltload.internal.FloatText;
import io.saltload.internal.client.RowToPut;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A row to put: its time, id values and cells. Not thread-safe. */
public final class NewRow {
  private final Instant time;
  private final List<String> idValues;
  private final Map<String, String> cells = new LinkedHashMap<>();

  private NewRow(Instant time, List<String> idValues) {
    this.time = time;
    this.idValues = idValues;
  }

  /** Starts a row, with one value for each of the table's id columns. */
  public static NewRow at(Instant time, String... idValues) {
    return new NewRow(time, List.of(idValues));
  }

  /**
   * Sets {@code family:qualifier}, or a bare qualifier in family {@code d} (else the table's
   * first).
   */
  public NewRow set(String column, String value) {
    cells.put(column, value);
    return this;
  }

  /** Sets a number. It is stored as its column's type, or else as text. */
  public NewRow set(String column, Number value) {
    return set(
        column,
        value instanceof Double
            ? FloatText.of(value.doubleValue())
            : value instanceof Float
                ? FloatText.of(value.floatValue())
                : value instanceof BigDecimal
                    ? ((BigDecimal) value).toPlainString()
                    : value.toString());
  }

  /** Sets a boolean. It is stored as its column's type, or else as text. */
  public NewRow set(String column, boolean value) {
    return set(column, Boolean.toString(value));
  }

  RowToPut toPut() {
    return new RowToPut(time, idValues, cells);
  }
}

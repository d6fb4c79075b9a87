package io.saltload.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.layout.ValueType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;

/** A row that was read: its key, and the latest value of each column. */
public final class TableRow implements Serializable {
  private static final long serialVersionUID = 2;

  private final DecodedRow row;

  TableRow(DecodedRow row) {
    this.row = row;
  }

  /** Returns the key as text, with {@code \xNN} for bytes that are not. It serves as a cursor. */
  public String key() {
    return row.key();
  }

  /** Returns the key's bytes. */
  public byte[] keyBytes() {
    return row.keyBytes();
  }

  /** Returns the time in the key, or nothing for a key that is not salted. */
  public Optional<Instant> time() {
    return row.time();
  }

  /**
   * Returns the id in the key, as {@link SaltedTable#get} takes it: a value for each id column, or
   * else the hash. A key that is not salted has none.
   */
  public List<String> id() {
    return row.id();
  }

  /** Returns the values by {@code family:qualifier}, in HBase's order. */
  public Map<String, byte[]> cells() {
    return row.cells();
  }

  /** Returns the UTF-8 value of {@code family:qualifier}, or of a bare qualifier in any family. */
  public Optional<String> text(String column) {
    return row.columns().entrySet().stream()
        .filter(
            cell ->
                column.equals(cell.getKey().qualifier())
                    || column.equals(cell.getKey().family() + ":" + cell.getKey().qualifier()))
        .findFirst()
        .map(cell -> new String(cell.getValue(), UTF_8));
  }

  /**
   * Returns a column as a whole number. This and the following throw IllegalArgumentException if it
   * holds something else.
   */
  public Optional<Long> asLong(String column) {
    return stored(column, ValueType.LONG).map(Bytes::toLong);
  }

  /** Returns a column as an int. */
  public Optional<Integer> asInt(String column) {
    return stored(column, ValueType.INT).map(Bytes::toInt);
  }

  /** Returns a column as a double. */
  public Optional<Double> asDouble(String column) {
    return stored(column, ValueType.DOUBLE).map(Bytes::toDouble);
  }

  /** Returns a column as a float. */
  public Optional<Float> asFloat(String column) {
    return stored(column, ValueType.FLOAT).map(Bytes::toFloat);
  }

  /** Returns a column as a decimal, with its scale. */
  public Optional<BigDecimal> asDecimal(String column) {
    return stored(column, ValueType.DECIMAL).map(Bytes::toBigDecimal);
  }

  /** Returns a column as a boolean. */
  public Optional<Boolean> asBoolean(String column) {
    return stored(column, ValueType.BOOLEAN).map(Bytes::toBoolean);
  }

  private Optional<byte[]> stored(String column, ValueType type) {
    return text(column)
        .filter(text -> !text.isBlank())
        .map(text -> type.require(column, text.strip()));
  }

  @Override
  public String toString() {
    return key();
  }
}

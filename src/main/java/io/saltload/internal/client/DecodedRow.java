package io.saltload.internal.client;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.Column;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;

/** A row that was read: its key, and the text of each column's latest value. */
public final class DecodedRow implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int COLUMN_OVERHEAD_BYTES = 160;

  private final byte[] key;
  private final KeyFormat keys;
  private final SortedMap<Column, byte[]> columns;

  DecodedRow(byte[] key, KeyFormat keys, SortedMap<Column, byte[]> columns) {
    this.key = key;
    this.keys = keys;
    this.columns = columns;
  }

  /** Returns the key as text, with {@code \xNN} for bytes that are not. */
  public String key() {
    return ByteText.print(key);
  }

  public byte[] keyBytes() {
    return key.clone();
  }

  /** Returns the time in the key, or nothing for a key that is not salted. */
  public Optional<Instant> time() {
    OptionalLong millis = keys.timeOf(key);
    return millis.isPresent()
        ? Optional.of(Instant.ofEpochMilli(millis.getAsLong()))
        : Optional.empty();
  }

  /** Returns a value for each id column, or else the hash. A key that is not salted has none. */
  public List<String> id() {
    return keys.idOf(key);
  }

  /** Returns the values by their columns. The arrays are the row's own, and not copies. */
  public SortedMap<Column, byte[]> columns() {
    return Collections.unmodifiableSortedMap(columns);
  }

  /** Returns copies of the values by {@code family:qualifier}, in HBase's order. */
  public Map<String, byte[]> cells() {
    Map<String, byte[]> cells = new LinkedHashMap<>();
    columns.forEach((column, value) -> cells.put(column.toString(), value.clone()));
    return cells;
  }

  /** Returns about how many bytes of memory it takes. */
  long size() {
    long bytes = key.length;
    for (byte[] value : columns.values()) {
      bytes += value.length + COLUMN_OVERHEAD_BYTES;
    }
    return bytes;
  }

  @Override
  public String toString() {
    return key();
  }
}

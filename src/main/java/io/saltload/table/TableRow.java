package io.saltload.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.key.ByteText;
import io.saltload.key.KeyTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;

/** A row that was read: its key, and the latest value of each column. */
public final class TableRow {
  private final Result result;

  TableRow(Result result) {
    this.result = result;
  }

  /** Returns the key as text, with {@code \xNN} for bytes that are not. It serves as a cursor. */
  public String key() {
    return ByteText.print(result.getRow());
  }

  /** Returns the key's bytes. */
  public byte[] keyBytes() {
    return result.getRow().clone();
  }

  /** Returns the time in the key, or nothing for a key that is not salted. */
  public Optional<Instant> time() {
    OptionalLong millis = KeyTime.of(result.getRow());
    return millis.isPresent()
        ? Optional.of(Instant.ofEpochMilli(millis.getAsLong()))
        : Optional.empty();
  }

  /** Returns the values by {@code family:qualifier}, in HBase's order. */
  public Map<String, byte[]> cells() {
    Map<String, byte[]> cells = new LinkedHashMap<>();
    for (Cell cell : result.rawCells()) {
      cells.put(
          ByteText.print(CellUtil.cloneFamily(cell))
              + ":"
              + ByteText.print(CellUtil.cloneQualifier(cell)),
          CellUtil.cloneValue(cell));
    }
    return cells;
  }

  /** Returns the UTF-8 value of {@code family:qualifier}, or of a bare qualifier in any family. */
  public Optional<String> text(String column) {
    byte[] wanted = column.getBytes(UTF_8);
    for (Cell cell : result.rawCells()) {
      if (CellUtil.matchingQualifier(cell, wanted)
          || Arrays.equals(
              CellUtil.makeColumn(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)),
              wanted)) {
        return Optional.of(new String(CellUtil.cloneValue(cell), UTF_8));
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return key();
  }
}

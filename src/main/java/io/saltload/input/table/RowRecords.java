package io.saltload.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.input.record.Limits;
import io.saltload.input.record.OwnColumns;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.layout.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a table's rows into records with {@link OwnColumns}' names. Not thread-safe. */
public final class RowRecords {
  private final String family;
  private final List<String> idNames;
  private final Map<Column, String> names = new HashMap<>();

  /** The columns of {@code family} get bare names. */
  public RowRecords(String family, List<String> idColumns) {
    this.family = family;
    idNames =
        idColumns.stream()
            .map(column -> OwnColumns.nameOf(new Column(family, column), family))
            .collect(toList());
  }

  public List<String> idNames() {
    return idNames;
  }

  /** Returns the time and id columns of a salted key. One of another shape has none. */
  public Map<String, byte @Nullable []> fromKey(DecodedRow row) {
    Map<String, byte @Nullable []> fields = new LinkedHashMap<>();
    fields.put(
        OwnColumns.TIME, row.time().map(time -> time.toString().getBytes(UTF_8)).orElse(null));
    List<String> id = row.id();
    for (int i = 0; id.size() == idNames.size() && i < id.size(); i++) {
      fields.put(idNames.get(i), id.get(i).getBytes(UTF_8));
    }
    return fields;
  }

  /**
   * Adds a row's cells to the fields from its key. If those are all its cells, an id column that
   * has none says so.
   */
  public void addCells(DecodedRow row, Map<String, byte @Nullable []> fields, boolean allCells) {
    if (names.size() > Limits.COLUMNS) {
      names.clear();
    }
    List<String> unstored = new ArrayList<>(allCells ? idNames : List.of());
    row.columns()
        .forEach(
            (column, value) -> {
              String name =
                  names.computeIfAbsent(column, unused -> OwnColumns.nameOf(column, family));
              unstored.remove(name);
              byte[] inKey = fields.putIfAbsent(name, value);
              if (inKey != null && !Arrays.equals(inKey, value)) {
                fields.put(OwnColumns.CELL + name, value);
              }
            });
    unstored.forEach(name -> fields.put(OwnColumns.CELL + name, null));
  }

  /** Returns what stands for the id in the key of a table without id columns. */
  public static byte[] hashOf(DecodedRow row) {
    return String.join("|", row.id()).getBytes(UTF_8);
  }
}

package io.saltload.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.FamilySettings;
import io.saltload.internal.key.ContentId;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.TextValues;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Put;

/** A row as a caller gives it: a time, id values, and text by column name. */
public final class RowToPut {
  private final Instant time;
  private final List<String> idValues;
  private final Map<String, String> cells;

  public RowToPut(Instant time, List<String> idValues, Map<String, String> cells) {
    this.time = time;
    this.idValues = idValues;
    this.cells = cells;
  }

  Put toPut(TableView table) {
    Map<String, String> byQualifier = new HashMap<>();
    SortedMap<Column, String> columns = new TreeMap<>();
    cells.forEach(
        (column, value) -> {
          ColumnPick pick = new ColumnPick(column, table.descriptor);
          if (byQualifier.putIfAbsent(pick.qualifier, value) != null) {
            byQualifier.put(column, value);
          }
          String family =
              pick.family == null ? FamilySettings.defaultIn(table.descriptor) : pick.family;
          columns.put(new Column(family, pick.qualifier), value);
        });
    KeyLayout keys = table.layout.keys();
    Put put =
        new Put(
            idValues.isEmpty() && keys.hashesContent()
                ? keys.key(time.toEpochMilli(), ContentId.of(byQualifier))
                : table.key(time, idValues));
    CellFormat.Encoder encoder = table.layout.cells().encoderFor(List.copyOf(columns.keySet()));
    encoder.encode(
        new TextValues(
            columns.values().stream().map(text -> text.getBytes(UTF_8)).collect(toList())),
        (cell, bytes, offset, length) ->
            put.addColumn(
                encoder.cells().get(cell).familyBytes(),
                encoder.cells().get(cell).qualifierBytes(),
                Arrays.copyOfRange(bytes, offset, offset + length)));
    if (put.isEmpty()) {
      throw new IllegalArgumentException("The row at " + time + " has no cell");
    }
    return put;
  }
}

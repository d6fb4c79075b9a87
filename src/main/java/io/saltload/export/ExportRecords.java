package io.saltload.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.record.Limits;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.table.RowRecords;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.key.ContentId;
import io.saltload.internal.layout.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the record that an export writes for a row. Not thread-safe. */
final class ExportRecords {
  private final ExportSpec spec;
  private final RowRecords records;
  private final Map<String, ValueType> types = new HashMap<>();

  ExportRecords(ExportSpec spec) {
    this.spec = spec;
    records = new RowRecords(spec.family, spec.idColumns);
  }

  /** A hashed id is written only where a load could not work it out again. */
  Map<String, byte @Nullable []> of(DecodedRow row) {
    Map<String, byte @Nullable []> fields = records.fromKey(row);
    records.addCells(row, fields, spec.allColumns);
    if (spec.idColumns.isEmpty() && !row.id().equals(List.of(hashOf(fields)))) {
      fields.put(OwnColumns.ID, RowRecords.hashOf(row));
    }
    return fields;
  }

  private static String hashOf(Map<String, byte @Nullable []> fields) {
    Map<String, String> texts = new HashMap<>();
    fields.forEach(
        (name, value) -> {
          if (value != null && !name.equals(OwnColumns.TIME)) {
            texts.put(name, new String(value, UTF_8));
          }
        });
    return ContentId.of(texts).toString();
  }

  /**
   * Returns a field as a number or a boolean, if its column has that type and the text comes back
   * from it.
   */
  Optional<Object> typed(String name, byte[] value) {
    if (types.size() > Limits.COLUMNS) {
      types.clear();
    }
    ValueType type =
        types.computeIfAbsent(name, unused -> spec.types.of(OwnColumns.qualifierOf(name)));
    return type == ValueType.STRING
        ? Optional.empty()
        : type.exactValueOf(new String(value, UTF_8));
  }
}

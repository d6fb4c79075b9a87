package io.saltload.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.saltload.internal.JsonBytes;
import java.io.IOException;
import java.io.StringReader;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One cell for each row and family, named {@code _}, holding a JSON object of the columns. */
final class PackedCells implements CellFormat {
  static final String QUALIFIER = "_";

  private final ColumnTypes types;

  PackedCells(ColumnTypes types) {
    this.types = types;
  }

  @Override
  public ColumnTypes types() {
    return types;
  }

  @Override
  public CellFormat withTypes(ColumnTypes changed) {
    return new PackedCells(changed);
  }

  @Override
  public String name() {
    return "packed";
  }

  @Override
  public int version() {
    return 2;
  }

  @Override
  public Encoder encoderFor(List<Column> columns) {
    return new PackingEncoder(columns, types);
  }

  /** A cell that another client has put beside the packed one shows as it is. */
  @Override
  public SortedMap<Column, byte[]> decode(SortedMap<Column, byte[]> cells) {
    NavigableMap<Column, byte[]> columns = new TreeMap<>();
    cells.forEach(
        (cell, value) -> {
          Optional<Map<Column, byte[]>> packed =
              cell.qualifier().equals(QUALIFIER) ? unpack(cell, value) : Optional.empty();
          if (packed.isPresent()) {
            packed.get().forEach(columns::putIfAbsent);
          } else {
            columns.put(cell, value);
          }
        });
    return columns;
  }

  private static Optional<Map<Column, byte[]>> unpack(Column cell, byte[] value) {
    Map<Column, byte[]> columns = new HashMap<>();
    try (JsonReader json = new JsonReader(new StringReader(new String(value, UTF_8)))) {
      json.beginObject();
      while (json.hasNext()) {
        Column column = new Column(cell.familyBytes(), json.nextName().getBytes(UTF_8));
        columns.put(column, valueAt(json));
      }
      return Optional.of(columns);
    } catch (IOException | IllegalStateException | IllegalArgumentException notPacked) {
      return Optional.empty();
    }
  }

  @Override
  public boolean namesCellsForColumns() {
    return false;
  }

  private static byte[] valueAt(JsonReader json) throws IOException {
    if (json.peek() != JsonToken.BEGIN_OBJECT) {
      return (json.peek() == JsonToken.BOOLEAN
              ? Boolean.toString(json.nextBoolean())
              : json.nextString())
          .getBytes(UTF_8);
    }
    json.beginObject();
    if (!json.nextName().equals(JsonBytes.FIELD)) {
      throw new IOException("not a packed value");
    }
    byte[] bytes = Base64.getDecoder().decode(json.nextString());
    json.endObject();
    return bytes;
  }
}

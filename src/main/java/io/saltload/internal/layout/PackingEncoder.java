package io.saltload.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonPrimitive;
import io.saltload.internal.JsonBytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the JSON of packed cells. Most values need no escape, and are copied as the bytes they
 * are.
 */
final class PackingEncoder implements CellFormat.Encoder {
  private final List<Column> cells = new ArrayList<>();
  private final List<Column> columns;
  private final ValueType[] typeOf;

  /** For each column: the index of its family's cell, and {@code "name":}. */
  private final int[] cellOf;

  private final byte[][] labels;
  private byte[] json = new byte[256];
  private int used;

  PackingEncoder(List<Column> columns, ColumnTypes types) {
    this.columns = columns;
    typeOf = columns.stream().map(column -> types.of(column.qualifier())).toArray(ValueType[]::new);
    cellOf = new int[columns.size()];
    labels = new byte[columns.size()][];
    for (int i = 0; i < columns.size(); i++) {
      Column cell = new Column(columns.get(i).familyBytes(), PackedCells.QUALIFIER.getBytes(UTF_8));
      if (!cells.contains(cell)) {
        cells.add(cell);
      }
      cellOf[i] = cells.size() - 1;
      labels[i] = (new JsonPrimitive(columns.get(i).qualifier()) + ":").getBytes(UTF_8);
    }
  }

  @Override
  public List<Column> cells() {
    return cells;
  }

  @Override
  public void encode(CellFormat.Values values, CellFormat.Sink sink) {
    used = 0;
    boolean isNamed = false;
    for (int i = 0; i < cellOf.length; i++) {
      isNamed |= values.has(i) || values.isNull(i);
      if (values.has(i) && typeOf[i] == ValueType.STRING) {
        putLabel(i);
        putString(values.bytes(), values.start(i), values.end(i));
      } else if (values.has(i)) {
        putTyped(i, ColumnTypes.encode(columns.get(i), typeOf[i], values, i));
      }
      if (i + 1 == cellOf.length || cellOf[i + 1] != cellOf[i]) {
        if (used > 0) {
          put('}');
          sink.accept(cellOf[i], json, 0, used);
        } else if (isNamed) {
          sink.clear(cellOf[i]);
        }
        used = 0;
        isNamed = false;
      }
    }
  }

  private void putLabel(int column) {
    put(used == 0 ? '{' : ',');
    put(labels[column], 0, labels[column].length);
  }

  /** JSON has no number for NaN or infinity, so those are strings. */
  private void putTyped(int column, byte @Nullable [] stored) {
    if (stored != null) {
      String text = requireNonNull(typeOf[column].decode(stored));
      byte[] literal =
          (text.equals("NaN") || text.endsWith("Infinity") ? '"' + text + '"' : text)
              .getBytes(UTF_8);
      putLabel(column);
      put(literal, 0, literal.length);
    }
  }

  private void putString(byte[] text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (text[i] == '"' || text[i] == '\\' || text[i] < ' ') {
        byte[] escaped =
            JsonBytes.of(Arrays.copyOfRange(text, start, end)).toString().getBytes(UTF_8);
        put(escaped, 0, escaped.length);
        return;
      }
    }
    put('"');
    put(text, start, end);
    put('"');
  }

  private void put(char mark) {
    reserve(1);
    json[used++] = (byte) mark;
  }

  private void put(byte[] bytes, int start, int end) {
    reserve(end - start);
    System.arraycopy(bytes, start, json, used, end - start);
    used += end - start;
  }

  private void reserve(int more) {
    if (used + more > json.length) {
      json = Arrays.copyOf(json, Math.max(used + more, json.length + json.length / 2));
    }
  }
}

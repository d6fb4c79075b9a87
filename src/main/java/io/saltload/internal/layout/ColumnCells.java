package io.saltload.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.job.Sink;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** One cell for each column, holding its text or its typed value. */
final class ColumnCells implements CellFormat {
  private final ColumnTypes types;

  ColumnCells(ColumnTypes types) {
    this.types = types;
  }

  @Override
  public String name() {
    return "columns";
  }

  @Override
  public int version() {
    return types.typed().isEmpty() ? 1 : 2;
  }

  @Override
  public ColumnTypes types() {
    return types;
  }

  @Override
  public CellFormat withTypes(ColumnTypes changed) {
    return new ColumnCells(changed);
  }

  @Override
  public Encoder encoderFor(List<Column> columns) {
    ValueType[] typeOf =
        columns.stream().map(column -> types.of(column.qualifier())).toArray(ValueType[]::new);
    return new Encoder() {
      @Override
      public List<Column> cells() {
        return columns;
      }

      @Override
      public void encode(Values values, Sink sink) {
        for (int i = 0; i < typeOf.length; i++) {
          if (!values.has(i)) {
            if (values.isNull(i)) {
              sink.clear(i);
            }
            continue;
          }
          if (typeOf[i] == ValueType.STRING) {
            sink.accept(i, values.bytes(), values.start(i), values.end(i) - values.start(i));
            continue;
          }
          byte[] stored = ColumnTypes.encode(columns.get(i), typeOf[i], values, i);
          if (stored != null) {
            sink.accept(i, stored, 0, stored.length);
          } else {
            sink.clear(i);
          }
        }
      }
    };
  }

  @Override
  public SortedMap<Column, byte[]> decode(SortedMap<Column, byte[]> cells) {
    if (types.typed().isEmpty()) {
      return cells;
    }
    NavigableMap<Column, byte[]> columns = new TreeMap<>(cells);
    columns.replaceAll(
        (column, stored) -> {
          String text = types.of(column.qualifier()).decode(stored);
          return text == null ? stored : text.getBytes(UTF_8);
        });
    return columns;
  }

  @Override
  public boolean namesCellsForColumns() {
    return true;
  }
}

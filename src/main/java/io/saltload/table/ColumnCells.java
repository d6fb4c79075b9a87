package io.saltload.table;

import java.util.List;
import java.util.SortedMap;

/** One cell for each column, holding its text. */
final class ColumnCells implements CellFormat {
  @Override
  public String name() {
    return "columns";
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public Encoder encoderFor(List<Column> columns) {
    return new Encoder() {
      @Override
      public List<Column> cells() {
        return columns;
      }

      @Override
      public void encode(Values values, Sink sink) {
        for (int i = 0; i < columns.size(); i++) {
          if (values.has(i)) {
            sink.accept(i, values.bytes(), values.start(i), values.end(i) - values.start(i));
          }
        }
      }
    };
  }

  @Override
  public SortedMap<Column, byte[]> decode(SortedMap<Column, byte[]> cells) {
    return cells;
  }

  @Override
  public boolean namesCellsForColumns() {
    return true;
  }
}

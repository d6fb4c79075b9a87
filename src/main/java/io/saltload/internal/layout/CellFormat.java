package io.saltload.internal.layout;

import java.util.List;
import java.util.SortedMap;

/** How a row's columns are stored as cells, and read back. Implementations are immutable. */
public interface CellFormat {
  /** One cell for each column, holding its text. */
  CellFormat COLUMNS = new ColumnCells(ColumnTypes.NONE);

  /** One cell for each row and family, holding a JSON object of the columns. */
  CellFormat PACKED = new PackedCells(ColumnTypes.NONE);

  /** The values of one row, by the index of their columns, as UTF-8 in one array. */
  interface Values {
    /** Returns whether the row has this column. */
    boolean has(int column);

    /** Returns whether the row says that this column has no value, as opposed to not having it. */
    default boolean isNull(int column) {
      return false;
    }

    /** Returns the array that holds all values. */
    byte[] bytes();

    /** Returns where a value starts, inclusive. */
    int start(int column);

    /** Returns where a value ends, exclusive. */
    int end(int column);
  }

  /** Takes a row's cells, in HBase's order. */
  interface Sink {
    /** Takes a value for this index of {@link Encoder#cells}. The bytes are only lent. */
    void accept(int cell, byte[] bytes, int offset, int length);

    /** Takes a cell that the row says has no value. */
    default void clear(int cell) {}
  }

  /** Makes cells of the rows that share a list of columns. Not thread-safe. */
  interface Encoder {
    /** Returns where such rows have cells, in HBase's order. */
    List<Column> cells();

    /**
     * Gives the sink one row's cells.
     *
     * @throws IllegalArgumentException if a value does not fit its column's type
     */
    void encode(Values values, Sink sink);
  }

  /** Returns the name that a table's layout stores. */
  String name();

  /** Returns the lowest stored format of a table that has these cells. */
  int version();

  /** Returns the columns' types. */
  ColumnTypes types();

  /** Returns this format with other types. */
  CellFormat withTypes(ColumnTypes types);

  /** Returns an encoder for these columns, which are in HBase's order. */
  Encoder encoderFor(List<Column> columns);

  /** Returns the columns that a row's cells hold, each with its text in UTF-8. */
  SortedMap<Column, byte[]> decode(SortedMap<Column, byte[]> cells);

  /** Returns whether each cell is named for its column, so that a region server can pick them. */
  boolean namesCellsForColumns();
}

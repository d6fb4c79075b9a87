package io.saltload.proof.receipt;

import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.KeyRange;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;

/**
 * Whole cells in key order: those that a write overwrote or cleared, or that an undo puts back.
 *
 * <pre>
 * rows, -1; all in {@link Frames}
 * row: if the births differ from the row before's: -2, their number, each one;
 *      key; 0 for the columns of the row before, or else their number and each one's family
 *      and qualifier; each value
 * </pre>
 *
 * A cell's birth is the time from which its TTL counts. Numbers are Hadoop's variable-length
 * integers, and each run of bytes follows its length.
 */
public final class SavedRows {
  private static final int BIRTHS = -2;

  private SavedRows() {}

  /** One cell of a row. */
  public static final class SavedCell {
    public final Column column;
    public final byte[] value;
    public final long born;

    public SavedCell(Column column, byte[] value, long born) {
      this.column = column;
      this.value = value;
      this.born = born;
    }
  }

  /** Writes the file for one part of a write's keys. */
  public static final class Writer extends RowFileWriter {
    private List<Column> previousColumns = List.of();
    private long[] previousBirths = {};

    public Writer(OutputStream file, long timestamp, int part) throws IOException {
      super(file, timestamp, part);
    }

    public void add(byte[] key, List<SavedCell> cells) throws IOException {
      long[] births = new long[cells.size()];
      Arrays.setAll(births, i -> cells.get(i).born);
      if (!Arrays.equals(births, previousBirths)) {
        WritableUtils.writeVInt(out, BIRTHS);
        WritableUtils.writeVInt(out, births.length);
        for (long born : births) {
          WritableUtils.writeVLong(out, born);
        }
        previousBirths = births;
      }
      write(key);
      List<Column> columns = new ArrayList<>(cells.size());
      cells.forEach(cell -> columns.add(cell.column));
      boolean sameColumns = columns.equals(previousColumns);
      WritableUtils.writeVInt(out, sameColumns ? 0 : columns.size());
      if (!sameColumns) {
        for (Column column : columns) {
          write(column.familyBytes());
          write(column.qualifierBytes());
        }
        previousColumns = columns;
      }
      for (SavedCell cell : cells) {
        write(cell.value);
      }
      endRow();
    }

    private void write(byte[] bytes) throws IOException {
      writeBytes(bytes, 0, bytes.length);
    }
  }

  /** Reads such files. */
  public static final class Reader extends RowCursor {
    private final List<Column> names = new ArrayList<>();
    private final List<byte[]> values = new ArrayList<>();
    private long[] births = {};

    Reader(Configuration conf, RowFiles files, KeyRange range) {
      super(conf, files, range);
    }

    @Override
    void readRow(DataInputStream file, int first) throws IOException {
      if (first == BIRTHS) {
        births = new long[readNumber(file)];
        for (int i = 0; i < births.length; i++) {
          births[i] = WritableUtils.readVLong(file);
        }
      }
      key = readBytes(file, first == BIRTHS ? readNumber(file) : first);
      int newColumns = readNumber(file);
      if (newColumns != 0) {
        names.clear();
        while (names.size() < newColumns) {
          names.add(
              new Column(readBytes(file, readNumber(file)), readBytes(file, readNumber(file))));
        }
        columns = names.stream().mapToLong(Digests::column).toArray();
      }
      values.clear();
      while (values.size() < names.size()) {
        values.add(readBytes(file, readNumber(file)));
      }
    }

    /**
     * Returns one of the row's cells. If its file gives no births, it has the one that is passed.
     */
    public SavedCell cell(int index, long born) {
      return new SavedCell(
          names.get(index), values.get(index), births.length == 0 ? born : births[index]);
    }

    @Override
    public boolean hasValue(int cell, long valueHash) {
      return Digests.of(values.get(cell), 0, values.get(cell).length) == valueHash;
    }

    @Override
    public long expiryOf(int cell, long timestamp, Lifetimes lifetimes) {
      return lifetimes.expiryOf(cell(cell, timestamp));
    }
  }
}

package io.saltload.proof.receipt;

import io.saltload.internal.layout.KeyRange;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;

/**
 * The single cells that a load clears: those of nulls, and of withdrawn records. A withdrawn record
 * is listed even if none of its cells is to go, so that no undo brings it back.
 *
 * <pre>
 * rows, -1; all in {@link Frames}
 * row:    bytes that the key shares with the last, the rest of it, the number of columns, each one
 * column: its number in this file from 1, or 0 and its 8-byte hash, which then gets the next number
 * </pre>
 */
public final class Clears {
  /** Columns past this many get no number, which bounds the memory. */
  private static final int MOST_NUMBERED = 1 << 16;

  private Clears() {}

  /** Writes the file for one part of a write's keys. */
  public static final class Writer extends RowFileWriter {
    private final Map<Long, Integer> numbers = new HashMap<>();

    public Writer(OutputStream file, long timestamp, int part) throws IOException {
      super(file, timestamp, part);
    }

    public void add(byte[] key, long[] columns) throws IOException {
      writeKey(key);
      WritableUtils.writeVInt(out, columns.length);
      for (long column : columns) {
        int number = numbers.getOrDefault(column, 0);
        WritableUtils.writeVInt(out, number);
        if (number == 0) {
          out.writeLong(column);
          if (numbers.size() < MOST_NUMBERED) {
            numbers.put(column, numbers.size() + 1);
          }
        }
      }
      endRow();
    }
  }

  static final class Reader extends RowCursor {
    private final List<Long> numbered = new ArrayList<>();

    Reader(Configuration conf, RowFiles files, KeyRange range) {
      super(conf, files, range);
    }

    @Override
    void startFile() {
      numbered.clear();
    }

    @Override
    void readRow(DataInputStream file, int shared) throws IOException {
      readKey(file, shared);
      columns = new long[readNumber(file)];
      for (int i = 0; i < columns.length; i++) {
        int number = readNumber(file);
        columns[i] = number == 0 ? file.readLong() : numbered.get(number - 1);
        if (number == 0 && numbered.size() < MOST_NUMBERED) {
          numbered.add(columns[i]);
        }
      }
    }
  }
}

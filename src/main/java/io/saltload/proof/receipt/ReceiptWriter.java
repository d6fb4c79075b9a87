package io.saltload.proof.receipt;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.WritableUtils;

/** Writes the {@link Receipts} for one part of a write's keys. */
public final class ReceiptWriter extends RowFileWriter {
  /**
   * A look into a large dictionary misses the processor's cache. Made together, the waits overlap.
   */
  private static final int CELLS_AT_ONCE = 256;

  private final ValueDictionaries all = new ValueDictionaries();
  private ValueDictionaries.Dictionary[] dictionaries = {};
  private long[] columns = {};
  private boolean hasNewColumns;
  private byte[] previousKey = {};

  /** The rows that wait, all with the same columns. */
  private final List<byte[]> keys = new ArrayList<>();

  private int[] hashes = {};
  private long[] guesses = {};

  private byte[] row = {};
  private int used;

  public ReceiptWriter(OutputStream file, long timestamp, int part) throws IOException {
    super(file, timestamp, part);
  }

  /** Takes the hashes of a row's columns and values. The key must not change afterwards. */
  public void add(byte[] key, long[] columnsOfRow, long[] values, int cells) throws IOException {
    if (!Arrays.equals(columnsOfRow, 0, cells, columns, 0, columns.length)) {
      writeWaiting();
      columns = Arrays.copyOf(columnsOfRow, cells);
      dictionaries = all.of(columns);
      hasNewColumns = true;
      if (hashes.length < CELLS_AT_ONCE + cells) {
        hashes = new int[CELLS_AT_ONCE + cells];
        guesses = new long[hashes.length];
      }
    }
    for (int cell = 0, at = keys.size() * cells; cell < cells; cell++) {
      hashes[at++] = (int) values[cell];
    }
    keys.add(key);
    if (keys.size() * cells >= CELLS_AT_ONCE) {
      writeWaiting();
    }
  }

  @Override
  void writeWaiting() throws IOException {
    int cells = columns.length;
    for (int cell = 0; cell < cells; cell++) {
      dictionaries[cell].guess(hashes, guesses, cell, keys.size() * cells, cells);
    }
    for (int i = 0; i < keys.size(); i++) {
      writeHead(keys.get(i));
      int length = used;
      for (int cell = 0, at = i * cells; cell < cells; cell++, at++) {
        length = dictionaries[cell].write(hashes[at], guesses[at], row, length);
      }
      out.write(row, 0, length);
    }
    keys.clear();
    endRow();
  }

  /** Writes all that precedes the values, or leaves the end of that in the row. */
  private void writeHead(byte[] key) throws IOException {
    int most = 2 * key.length + ValueDictionaries.MOST_BYTES_A_VALUE * columns.length;
    row = most > row.length ? new byte[2 * most] : row;
    boolean newLength = key.length != previousKey.length;
    int runs = putRuns(newLength ? Arrays.copyOf(previousKey, key.length) : previousKey, key);
    previousKey = key;
    WritableUtils.writeVInt(
        out,
        Receipts.KINDS * runs
            + (hasNewColumns ? Receipts.NEW_COLUMNS : 0)
            + (newLength ? Receipts.NEW_LENGTH : 0));
    if (newLength) {
      WritableUtils.writeVInt(out, key.length);
    }
    if (hasNewColumns) {
      out.write(row, 0, used);
      used = 0;
      WritableUtils.writeVInt(out, columns.length);
      for (long column : columns) {
        out.writeLong(column);
      }
      hasNewColumns = false;
    }
  }

  /** Starts the row with the runs, which take at most twice the key. Returns how many there are. */
  private int putRuns(byte[] before, byte[] key) {
    int runs = 0;
    int end = 0;
    for (int at = 0, lastRun = 0; at < key.length; ) {
      int start = at++;
      if (key[start] != before[start]) {
        while (at < key.length && at - start < Receipts.LONGEST_RUN && key[at] != before[at]) {
          at++;
        }
        end =
            putNumber(
                Receipts.LOWEST_IN_A_BYTE
                    + Receipts.LONGEST_RUN * (start - lastRun)
                    + at
                    - start
                    - 1,
                end);
        while (start < at) {
          row[end++] = key[start++];
        }
        lastRun = at;
        runs++;
      }
    }
    used = end;
    return runs;
  }

  private int putNumber(int number, int at) {
    if (number <= Byte.MAX_VALUE) {
      return Bytes.putByte(row, at, (byte) number);
    }
    byte[] bytes = Bytes.vintToBytes(number);
    return Bytes.putBytes(row, at, bytes, 0, bytes.length);
  }
}

package io.saltload.proof.receipt;

import io.saltload.internal.Append;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes the {@link Receipts} for one part of a write's keys. */
public final class ReceiptWriter extends RowFileWriter {
  private static final int MOST_BYTES_A_NUMBER = 5;

  private final ValueDictionaries all = new ValueDictionaries();
  private ValueDictionaries.Dictionary[] dictionaries = {};
  private long[] columns = {};
  private byte[] previousKey = {};
  private long[] guesses = {};
  private byte[] runs = {};
  private int runBytes;
  private byte[] rows = {};
  private int used;

  public ReceiptWriter(OutputStream file, long timestamp, int part) throws IOException {
    super(file, timestamp, part);
  }

  /**
   * Takes rows with the same columns, and the hashes of their values. The keys must not change
   * afterwards.
   */
  public void add(byte[][] keys, int count, long[] columnHashes, int cells, int[] values)
      throws IOException {
    boolean hasNewColumns = !Arrays.equals(columnHashes, 0, cells, columns, 0, columns.length);
    if (hasNewColumns) {
      columns = Arrays.copyOf(columnHashes, cells);
      dictionaries = all.of(columns);
    }
    // A look into a large dictionary misses the processor's cache. Made together, the waits
    // overlap.
    guesses = guesses.length < values.length ? new long[values.length] : guesses;
    for (int cell = 0; cell < cells; cell++) {
      dictionaries[cell].guess(values, guesses, cell, count * cells, cells);
    }
    reserve(keys, count);
    putKey(keys[0], hasNewColumns ? Receipts.NEW_COLUMNS : 0);
    if (hasNewColumns) {
      used = putNumber(rows, used, cells);
      for (long column : columns) {
        used = Bytes.putLong(rows, used, column);
      }
    }
    putRows(keys, count, values);
    out.write(rows, 0, used);
    endRow();
  }

  private void reserve(byte[][] keys, int count) {
    int most = MOST_BYTES_A_NUMBER + Long.BYTES * columns.length;
    for (int row = 0; row < count; row++) {
      most +=
          2 * (MOST_BYTES_A_NUMBER + keys[row].length)
              + ValueDictionaries.MOST_BYTES_A_VALUE * columns.length;
    }
    if (most > rows.length) {
      rows = new byte[2 * most];
      runs = new byte[rows.length];
    }
    used = 0;
  }

  /** Goes on from the first row's values. */
  private void putRows(byte[][] keys, int count, int[] values) {
    for (int row = 1, at = 0; ; row++) {
      int end = used;
      for (ValueDictionaries.Dictionary dictionary : dictionaries) {
        end = dictionary.write(values[at], guesses[at++], rows, end);
      }
      used = end;
      if (row == count) {
        return;
      }
      putKey(keys[row], 0);
    }
  }

  private void putKey(byte[] key, int flags) {
    boolean newLength = key.length != previousKey.length;
    int count = putRuns(newLength ? Arrays.copyOf(previousKey, key.length) : previousKey, key);
    previousKey = key;
    int at =
        putNumber(
            rows, used, Receipts.KINDS * count + flags + (newLength ? Receipts.NEW_LENGTH : 0));
    used = Append.bytes(rows, newLength ? putNumber(rows, at, key.length) : at, runs, 0, runBytes);
  }

  /** The runs take at most twice the key. Returns how many there are. */
  private int putRuns(byte[] before, byte[] key) {
    int count = 0;
    int end = 0;
    for (int at = 0; ; count++) {
      int same = Arrays.mismatch(key, at, key.length, before, at, key.length);
      if (same < 0) {
        runBytes = end;
        return count;
      }
      int start = at + same;
      at = start + 1;
      while (at < key.length && at - start < Receipts.LONGEST_RUN && key[at] != before[at]) {
        at++;
      }
      end =
          putNumber(
              runs, end, Receipts.LOWEST_IN_A_BYTE + Receipts.LONGEST_RUN * same + at - start - 1);
      while (start < at) {
        runs[end++] = key[start++];
      }
    }
  }

  private static int putNumber(byte[] into, int at, int number) {
    if (number <= Byte.MAX_VALUE) {
      return Bytes.putByte(into, at, (byte) number);
    }
    byte[] bytes = Bytes.vintToBytes(number);
    return Bytes.putBytes(into, at, bytes, 0, bytes.length);
  }
}

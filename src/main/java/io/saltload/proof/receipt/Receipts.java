package io.saltload.proof.receipt;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;

/**
 * A load's keys in order, with a hash of each cell. They outlive the HFiles and the input, so that
 * a load can be proved row by row after later writes have replaced some of its cells.
 *
 * <pre>
 * rows, -1; all in {@link Frames}
 * row: 4 * runs + 2 * newColumns + newLength, the key's length if that is new, the runs,
 *      if its columns are new their number and 8-byte hashes,
 *      each value's hash as in {@link ValueDictionaries}
 * run: bytes that are as in the key before, bytes that differ, those bytes
 * </pre>
 *
 * A run's two counts are one number, {@code 8 * same + differing - 1} less 112, for up to 8 bytes.
 * Numbers are Hadoop's variable-length integers, which take one byte from -112 to 127.
 */
public final class Receipts {
  private static final int NEW_LENGTH = 1;
  private static final int NEW_COLUMNS = 2;
  private static final int KINDS = 4;
  private static final int LONGEST_RUN = 8;
  private static final int LOWEST_IN_A_BYTE = -112;

  private Receipts() {}

  /** Writes the file for one part of a write's keys. */
  public static final class Writer extends RowFileWriter {
    private final DataOutputBuffer runs = new DataOutputBuffer();
    private byte[] previousKey = {};
    private long[] previousColumns = {};
    private final ValueDictionaries all = new ValueDictionaries();
    private ValueDictionaries.Dictionary[] dictionaries = {};
    private byte[] hashes = {};

    public Writer(OutputStream file, long timestamp, int part) throws IOException {
      super(file, timestamp, part);
    }

    public void add(byte[] key, long[] columns, long[] values, int cells) throws IOException {
      boolean newLength = key.length != previousKey.length;
      boolean newColumns =
          !Arrays.equals(columns, 0, cells, previousColumns, 0, previousColumns.length);
      int count = findRuns(newLength ? Arrays.copyOf(previousKey, key.length) : previousKey, key);
      WritableUtils.writeVInt(
          out, KINDS * count + (newColumns ? NEW_COLUMNS : 0) + (newLength ? NEW_LENGTH : 0));
      if (newLength) {
        WritableUtils.writeVInt(out, key.length);
      }
      runs.writeTo(out);
      previousKey = key;
      if (newColumns) {
        previousColumns = Arrays.copyOf(columns, cells);
        dictionaries = all.of(previousColumns);
        hashes = new byte[ValueDictionaries.MOST_BYTES_A_VALUE * cells];
        WritableUtils.writeVInt(out, cells);
        for (long column : previousColumns) {
          out.writeLong(column);
        }
      }
      int length = 0;
      for (int cell = 0; cell < cells; cell++) {
        length = dictionaries[cell].write((int) values[cell], hashes, length);
      }
      out.write(hashes, 0, length);
      endRow();
    }

    private int findRuns(byte[] before, byte[] key) throws IOException {
      runs.reset();
      int count = 0;
      for (int at = 0, same;
          (same = Arrays.mismatch(before, at, key.length, key, at, key.length)) >= 0;
          count++) {
        int start = at + same;
        for (at = start + 1;
            at < key.length && at - start < LONGEST_RUN && key[at] != before[at]; ) {
          at++;
        }
        WritableUtils.writeVInt(runs, LOWEST_IN_A_BYTE + LONGEST_RUN * same + at - start - 1);
        runs.write(key, start, at - start);
      }
      return count;
    }
  }

  static final class Reader extends RowCursor {
    private ValueDictionaries all = new ValueDictionaries();
    private ValueDictionaries.Dictionary[] dictionaries = {};
    private int[] hashes = {};

    Reader(Configuration conf, RowFiles files, KeyRange range) {
      super(conf, files, range);
    }

    @Override
    void startFile() {
      key = new byte[0];
      all = new ValueDictionaries();
    }

    @Override
    void readRow(DataInputStream file, int kind) throws IOException {
      int length = (kind & NEW_LENGTH) != 0 ? readNumber(file) : key.length;
      if (length < 0 || length > KeyLayout.MAX_KEY_BYTES) {
        throw damaged();
      }
      key = Arrays.copyOf(key, length);
      for (int run = 0, at = 0; run < kind / KINDS; run++) {
        int counts = readNumber(file) - LOWEST_IN_A_BYTE;
        int start = at + counts / LONGEST_RUN;
        at = start + counts % LONGEST_RUN + 1;
        if (counts < 0 || at > length) {
          throw damaged();
        }
        file.readFully(key, start, at - start);
      }
      if ((kind & NEW_COLUMNS) != 0) {
        readColumns(file, readNumber(file));
        dictionaries = all.of(columns);
        hashes = new int[columns.length];
      }
      for (int cell = 0; cell < hashes.length; cell++) {
        hashes[cell] = dictionaries[cell].read(file);
      }
    }

    @Override
    public boolean hasValue(int cell, long valueHash) {
      return hashes[cell] == (int) valueHash;
    }

    @Override
    public long expiryOf(int cell, long timestamp, Lifetimes lifetimes) {
      return timestamp + lifetimes.ofColumn(columns[cell]);
    }
  }
}

package io.saltload.proof.receipt;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.WritableUtils;

/**
 * A load's keys in order, with a hash of each cell. They outlive the HFiles and the input, so that
 * a load can be proved row by row after later writes have replaced some of its cells.
 *
 * <pre>
 * rows, -1; all in {@link Frames}
 * row: bytes shared with the key before, bytes that follow, those bytes,
 *      0 for the columns of the row before or else their number and 8-byte hashes,
 *      a 4-byte hash of each value
 * </pre>
 *
 * Counts are Hadoop's variable-length integers.
 */
public final class Receipts {
  private Receipts() {}

  /** Writes the file for one part of a write's keys. */
  public static final class Writer extends RowFileWriter {
    private byte[] previousKey = {};
    private long[] previousColumns = {};

    public Writer(OutputStream file, long timestamp, int part) throws IOException {
      super(file, timestamp, part);
    }

    public void add(byte[] key, long[] columns, byte[] values, int cells) throws IOException {
      int shared = Arrays.mismatch(previousKey, key);
      WritableUtils.writeVInt(out, shared);
      writeBytes(key, shared, key.length - shared);
      previousKey = key;
      boolean sameColumns =
          Arrays.equals(columns, 0, cells, previousColumns, 0, previousColumns.length);
      WritableUtils.writeVInt(out, sameColumns ? 0 : cells);
      if (!sameColumns) {
        previousColumns = Arrays.copyOf(columns, cells);
        for (long column : previousColumns) {
          out.writeLong(column);
        }
      }
      out.write(values, 0, cells * Integer.BYTES);
      endRow();
    }
  }

  static final class Reader extends RowCursor {
    private byte[] values = {};

    Reader(Configuration conf, RowFiles files, KeyRange range) {
      super(conf, files, range);
    }

    @Override
    void readRow(DataInputStream file, int shared) throws IOException {
      int rest = readNumber(file);
      if (shared < 0 || shared > key.length || rest < 0 || rest > KeyLayout.MAX_KEY_BYTES) {
        throw damaged();
      }
      key = Arrays.copyOf(key, shared + rest);
      file.readFully(key, shared, rest);
      int newColumns = readNumber(file);
      if (newColumns != 0) {
        ByteBuffer hashes = ByteBuffer.wrap(readBytes(file, (long) newColumns * Long.BYTES));
        columns = new long[newColumns];
        hashes.asLongBuffer().get(columns);
        values = new byte[newColumns * Integer.BYTES];
      }
      file.readFully(values);
    }

    @Override
    public boolean hasValue(int cell, long valueHash) {
      return Bytes.toInt(values, cell * Integer.BYTES) == (int) valueHash;
    }

    @Override
    public long expiryOf(int cell, long timestamp, Lifetimes lifetimes) {
      return timestamp + lifetimes.ofColumn(columns[cell]);
    }
  }
}

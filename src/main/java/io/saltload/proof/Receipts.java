package io.saltload.proof;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;

/**
 * A load's keys in order, with a hash of each cell. They outlive the HFiles and the input, so that
 * a load can be proved row by row after later writes have replaced some of its cells.
 *
 * <pre>
 * file: format (1 byte), rows, -1
 * row:  bytes shared with the key before, bytes that follow, those bytes,
 *       0 for the columns of the row before or else their number and 8-byte hashes,
 *       a 4-byte hash of each value
 * </pre>
 *
 * Counts are Hadoop's variable-length integers.
 */
public final class Receipts {
  private static final int FORMAT = 1;
  private static final int END = -1;

  private Receipts() {}

  public static final class Writer implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final OutputStream file;
    private final DataOutputBuffer out = new DataOutputBuffer();
    private byte[] previousKey = {};
    private long[] previousColumns = {};

    public Writer(OutputStream file) throws IOException {
      this.file = file;
      out.write(FORMAT);
    }

    public void add(byte[] key, long[] columns, byte[] values, int cells) throws IOException {
      int shared = Arrays.mismatch(previousKey, key);
      WritableUtils.writeVInt(out, shared);
      WritableUtils.writeVInt(out, key.length - shared);
      out.write(key, shared, key.length - shared);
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
      if (out.getLength() >= BUFFER_BYTES) {
        out.writeTo(file);
        out.reset();
      }
    }

    @Override
    public void close() throws IOException {
      try (file) {
        WritableUtils.writeVInt(out, END);
        out.writeTo(file);
      }
    }
  }

  /** Reads one file of receipts, a row at a time. */
  public static final class Reader implements Closeable {
    private final DataInputStream in;
    private byte[] key = {};
    private long[] columns = {};
    private int[] values = {};
    private boolean ended;

    /** Opens a file at its first row. */
    public Reader(Configuration conf, Path file) throws IOException {
      in = new DataInputStream(new BufferedInputStream(file.getFileSystem(conf).open(file)));
      if (in.read() != FORMAT) {
        in.close();
        throw new IOException(file + " is damaged, or from a later release of Saltload");
      }
      advance();
    }

    public void advance() throws IOException {
      int shared = WritableUtils.readVInt(in);
      ended = shared == END;
      if (ended) {
        return;
      }
      key = Arrays.copyOf(key, shared + WritableUtils.readVInt(in));
      in.readFully(key, shared, key.length - shared);
      int newColumns = WritableUtils.readVInt(in);
      if (newColumns > 0) {
        columns = new long[newColumns];
        values = new int[newColumns];
        for (int i = 0; i < newColumns; i++) {
          columns[i] = in.readLong();
        }
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = in.readInt();
      }
    }

    public boolean ended() {
      return ended;
    }

    /** Compares the current row's key with another. Past the last row, it is the greater. */
    public int compareTo(byte[] otherKey) {
      return ended ? 1 : Arrays.compareUnsigned(key, otherKey);
    }

    public byte[] key() {
      return key;
    }

    public int cells() {
      return columns.length;
    }

    public long column(int cell) {
      return columns[cell];
    }

    public boolean hasValue(int cell, long valueHash) {
      return values[cell] == (int) valueHash;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}

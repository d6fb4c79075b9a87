package io.saltload.proof;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.SeekingScanner;
import io.saltload.internal.layout.KeyRange;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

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

  /** Returns a reader for a write that has no cell of its own. */
  public static Reader none(Configuration conf) throws IOException {
    return new Reader(conf, List.of(), KeyRange.ALL);
  }

  /** Reads the receipts in a key range, a row at a time. */
  public static final class Reader implements Closeable {
    private final Configuration conf;
    private final Iterator<Path> files;
    private final byte[] end;
    private @Nullable DataInputStream in;
    private byte[] key = {};
    private long[] columns = {};
    private byte[] values = {};
    private int lastFound;
    private boolean ended;

    /** Opens files, which follow each other in key order, at the range's first row. */
    Reader(Configuration conf, List<Path> files, KeyRange range) throws IOException {
      this.conf = conf;
      this.files = files.iterator();
      end = range.end();
      advance();
      skipTo(range.start());
    }

    public void advance() throws IOException {
      int shared = in == null ? END : WritableUtils.readVInt(in);
      while (shared == END && files.hasNext()) {
        shared = WritableUtils.readVInt(open(files.next()));
      }
      if (shared != END) {
        readRow(requireNonNull(in), shared);
      }
      ended = shared == END || (end.length > 0 && Arrays.compareUnsigned(key, end) >= 0);
    }

    private DataInputStream open(Path file) throws IOException {
      close();
      in = new DataInputStream(new BufferedInputStream(file.getFileSystem(conf).open(file)));
      if (in.read() != FORMAT) {
        in.close();
        throw new IOException(file + " is damaged, or from a later release of Saltload");
      }
      return in;
    }

    private void readRow(DataInputStream file, int shared) throws IOException {
      key = Arrays.copyOf(key, shared + WritableUtils.readVInt(file));
      file.readFully(key, shared, key.length - shared);
      int newColumns = WritableUtils.readVInt(file);
      if (newColumns > 0) {
        columns = new long[newColumns];
        values = new byte[newColumns * Integer.BYTES];
        for (int i = 0; i < newColumns; i++) {
          columns[i] = file.readLong();
        }
      }
      file.readFully(values);
    }

    private void skipTo(byte[] otherKey) throws IOException {
      while (compareTo(otherKey) < 0) {
        advance();
      }
    }

    /**
     * Moves on to a key, and answers as a {@link SeekingScanner.Guide} that wants the rows with
     * receipts.
     */
    public byte @Nullable [] leapFrom(byte[] otherKey) throws IOException {
      skipTo(otherKey);
      return ended ? new byte[0] : Arrays.equals(key, otherKey) ? null : key;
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

    /** Returns which cell has a column, or -1. Quick when asked in HBase's order. */
    public int indexOf(long column) {
      for (int tried = 1; tried <= columns.length; tried++) {
        int cell = (lastFound + tried) % columns.length;
        if (columns[cell] == column) {
          lastFound = cell;
          return cell;
        }
      }
      return -1;
    }

    public boolean hasValue(int cell, long valueHash) {
      return Bytes.toInt(values, cell * Integer.BYTES) == (int) valueHash;
    }

    @Override
    public void close() throws IOException {
      if (in != null) {
        in.close();
      }
    }
  }
}

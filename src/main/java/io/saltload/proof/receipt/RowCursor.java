package io.saltload.proof.receipt;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.layout.KeyRange;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** Reads the rows that some {@link RowFiles} hold in a key range, one at a time. */
public abstract class RowCursor implements Closeable {
  static final int END = -1;

  byte[] key = {};

  /** The hashes of the current row's columns. */
  long[] columns = {};

  private final Configuration conf;
  private final RowFiles files;
  private final KeyRange range;
  private final byte[] end;
  private final Iterator<Integer> parts;
  private @Nullable DataInputStream in;
  private int part;
  private byte[] partEnd = {};
  private int lastFound;
  private boolean ended;
  private long cellsPassed;

  RowCursor(Configuration conf, RowFiles files, KeyRange range) {
    this.conf = conf;
    this.files = files;
    this.range = range;
    end = range.end();
    parts = files.partsIn(range).iterator();
  }

  /** Reads a row, given the number that it starts with. */
  abstract void readRow(DataInputStream file, int first) throws IOException;

  public boolean hasValue(int cell, long valueHash) {
    return false;
  }

  void startFile() {}

  /** Reads the rest of a key that shares this many bytes with the last. */
  final void readKey(DataInputStream file, int shared) throws IOException {
    key = Bytes.add(Arrays.copyOf(key, shared), readBytes(file, readNumber(file)));
  }

  final void readColumns(DataInputStream file, int count) throws IOException {
    ByteBuffer hashes = ByteBuffer.wrap(readBytes(file, (long) count * Long.BYTES));
    columns = new long[count];
    hashes.asLongBuffer().get(columns);
  }

  /** Returns when a cell that was put at this timestamp expires. */
  public long expiryOf(int cell, long timestamp, Lifetimes lifetimes) {
    return timestamp + lifetimes.ofColumn(columns[cell]);
  }

  /** Moves to the range's first row. */
  final void start() throws IOException {
    try {
      advance();
      leapFrom(range.start());
      cellsPassed = 0;
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  public final void advance() throws IOException {
    cellsPassed += columns.length;
    try {
      ended = !readNext() || (end.length > 0 && Arrays.compareUnsigned(key, end) >= 0);
    } catch (FileNotFoundException e) {
      throw DamageException.gone(files.fileOf(part));
    } catch (EOFException | ChecksumException e) {
      throw damaged();
    }
  }

  private boolean readNext() throws IOException {
    byte[] before = key;
    int first = in == null ? END : readNumber(in);
    while (first == END && parts.hasNext()) {
      close();
      part = parts.next();
      before = files.parts.range(part).start();
      partEnd = files.parts.range(part).end();
      in = Frames.open(conf, files, part);
      startFile();
      first = readNumber(in);
    }
    if (first == END) {
      return false;
    }
    readRow(requireNonNull(in), first);
    if (Arrays.compareUnsigned(key, before) < 0
        || (partEnd.length > 0 && Arrays.compareUnsigned(key, partEnd) >= 0)) {
      throw damaged();
    }
    return true;
  }

  final int readNumber(DataInputStream file) throws IOException {
    long number = WritableUtils.readVLong(file);
    if (number != (int) number) {
      throw damaged();
    }
    return (int) number;
  }

  /** Sets aside no memory for a length that damage has made huge. */
  final byte[] readBytes(DataInputStream file, long length) throws IOException {
    byte[] bytes = file.readNBytes((int) Math.max(0, Math.min(Integer.MAX_VALUE, length)));
    if (bytes.length != length) {
      throw damaged();
    }
    return bytes;
  }

  final DamageException damaged() {
    return DamageException.damaged(files.fileOf(part));
  }

  /** Moves on to a key, and answers as a guide to a seeking scan that wants these rows. */
  public final byte @Nullable [] leapFrom(byte[] otherKey) throws IOException {
    while (compareTo(otherKey) < 0) {
      advance();
    }
    return ended ? new byte[0] : Arrays.equals(key, otherKey) ? null : key;
  }

  /** Moves on to a key, and returns whether there is such a row. */
  public final boolean seek(byte[] otherKey) throws IOException {
    return leapFrom(otherKey) == null;
  }

  public final boolean ended() {
    return ended;
  }

  /** Compares the current row's key with another. Past the last row, it is the greater. */
  public final int compareTo(byte[] otherKey) {
    return ended ? 1 : Arrays.compareUnsigned(key, otherKey);
  }

  public final byte[] key() {
    return key;
  }

  public final int cells() {
    return columns.length;
  }

  public final long column(int cell) {
    return columns[cell];
  }

  /** Returns which cell has a column, or -1. Quick when asked in HBase's order. */
  public final int indexOf(long column) {
    for (int tried = 1; tried <= columns.length; tried++) {
      int cell = (lastFound + tried) % columns.length;
      if (columns[cell] == column) {
        lastFound = cell;
        return cell;
      }
    }
    return -1;
  }

  /**
   * Returns how many of the range's cells lie behind, for the driver to hold against the ledger.
   */
  public final long cellsPassed() {
    return cellsPassed;
  }

  @Override
  public final void close() throws IOException {
    if (in != null) {
      in.close();
    }
  }
}

package io.saltload.retract;

import io.saltload.internal.layout.Column;
import io.saltload.proof.Digests;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * One file of the cells that a write overwrote or deleted, in key order.
 *
 * <pre>
 * file: format (1 byte), rows, -1, the CRC-32C of all before (4 bytes)
 * row:  key; 0 for the columns of the row before, or else their number and each one's family
 *       and qualifier; each value
 * </pre>
 *
 * Counts are Hadoop's variable-length integers, and each run of bytes follows its length.
 */
final class SavedRows {
  private static final int FORMAT = 1;
  private static final int END = -1;

  private SavedRows() {}

  static final class Writer implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final CheckedOutputStream file;
    private final DataOutputBuffer out = new DataOutputBuffer();
    private long[] previousColumns = {};

    Writer(OutputStream file) throws IOException {
      this.file = new CheckedOutputStream(file, new CRC32C());
      out.write(FORMAT);
    }

    /** {@code columns} starts with the hash of each cell's column. */
    void add(byte[] key, List<Cell> cells, long[] columns) throws IOException {
      put(key, 0, key.length);
      boolean sameColumns =
          Arrays.equals(columns, 0, cells.size(), previousColumns, 0, previousColumns.length);
      WritableUtils.writeVInt(out, sameColumns ? 0 : cells.size());
      if (!sameColumns) {
        previousColumns = Arrays.copyOf(columns, cells.size());
        for (Cell cell : cells) {
          put(cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
          put(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
        }
      }
      for (Cell cell : cells) {
        put(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
      }
      if (out.getLength() >= BUFFER_BYTES) {
        out.writeTo(file);
        out.reset();
      }
    }

    private void put(byte[] bytes, int offset, int length) throws IOException {
      WritableUtils.writeVInt(out, length);
      out.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      try (file) {
        WritableUtils.writeVInt(out, END);
        out.writeTo(file);
        file.write(Bytes.toBytes((int) file.getChecksum().getValue()));
      }
    }
  }

  static final class Reader implements Closeable {
    /** The current row's key, or null past the last. */
    byte @Nullable [] key;

    final List<Column> columns = new ArrayList<>();
    final List<byte[]> values = new ArrayList<>();
    long[] columnHashes = {};

    private final Path file;
    private final CRC32C checksum = new CRC32C();
    private final DataInputStream in;

    /** Stands before the first row. */
    Reader(Configuration conf, Path file) throws IOException {
      this.file = file;
      in =
          new DataInputStream(
              new CheckedInputStream(
                  new BufferedInputStream(file.getFileSystem(conf).open(file)), checksum));
      if (in.read() != FORMAT) {
        in.close();
        throw damaged();
      }
    }

    void advance() throws IOException {
      int length = WritableUtils.readVInt(in);
      if (length == END) {
        key = null;
        if ((int) checksum.getValue() != in.readInt()) {
          throw damaged();
        }
        return;
      }
      key = bytes(length);
      int newColumns = WritableUtils.readVInt(in);
      if (newColumns != 0) {
        columns.clear();
        while (columns.size() < newColumns) {
          columns.add(
              new Column(bytes(WritableUtils.readVInt(in)), bytes(WritableUtils.readVInt(in))));
        }
        columnHashes = columns.stream().mapToLong(Digests::column).toArray();
      }
      values.clear();
      while (values.size() < columns.size()) {
        values.add(bytes(WritableUtils.readVInt(in)));
      }
    }

    /** Sets aside no memory for a length that damage has made huge. */
    private byte[] bytes(int length) throws IOException {
      byte[] bytes = in.readNBytes(Math.max(0, length));
      if (bytes.length != length) {
        throw damaged();
      }
      return bytes;
    }

    private IOException damaged() {
      return new IOException(file + " is damaged, or from a later release of Saltload");
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}

package io.saltload.hfile.shuffle;

import io.saltload.mapping.RowBytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;

/** A sorted run of packed rows. Hadoop's cost is per record, so rows travel in chunks. */
public final class Chunk implements Writable {
  /** An array's header and the reference to it. */
  static final int ROW_OVERHEAD = 24;

  private List<byte[]> rows;

  public Chunk() {
    this(List.of());
  }

  public Chunk(List<byte[]> rows) {
    this.rows = rows;
  }

  /** Returns the rows, which stay valid when Hadoop reuses this object. */
  public List<byte[]> rows() {
    return rows;
  }

  /** Returns the shuffle's key: the first row's key and origin. */
  public BytesWritable head() {
    return new BytesWritable(RowBytes.head(rows.get(0)));
  }

  @Override
  public void write(DataOutput out) throws IOException {
    // In one slice, since every write to the map's output takes a lock.
    ByteBuffer bytes =
        ByteBuffer.allocate(rows.stream().mapToInt(row -> Integer.BYTES + row.length).sum());
    rows.forEach(row -> bytes.putInt(row.length).put(row));
    out.writeInt(bytes.capacity());
    out.write(bytes.array());
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(in.readInt());
    in.readFully(bytes.array());
    rows = new ArrayList<>();
    while (bytes.hasRemaining()) {
      byte[] row = new byte[bytes.getInt()];
      bytes.get(row);
      rows.add(row);
    }
  }

  /** Orders chunks by their first rows. */
  public static final class HeadOrder implements RawComparator<BytesWritable> {
    @Override
    public int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
      return RowBytes.compare(a, aOffset + Integer.BYTES, b, bOffset + Integer.BYTES);
    }

    @Override
    public int compare(BytesWritable a, BytesWritable b) {
      return RowBytes.compare(a.getBytes(), b.getBytes());
    }
  }
}

package io.saltload.build.shuffle;

import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.saltload.build.rows.RowBytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;

/** A sorted run of packed rows. Hadoop's cost is per record, so rows travel in chunks. */
public final class Chunk implements Writable {
  /** An array's header and the reference to it. */
  static final int ROW_OVERHEAD = 24;

  private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(Scratch::new);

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

  /** Compresses once, here. Hadoop's own compression would begin again at every spill and merge. */
  @Override
  public void write(DataOutput out) throws IOException {
    int length = 0;
    for (byte[] row : rows) {
      length += Integer.BYTES + row.length;
    }
    Scratch scratch = SCRATCH.get();
    byte[] plain = scratch.plain(length);
    int at = 0;
    for (byte[] row : rows) {
      at = Bytes.putBytes(plain, Bytes.putInt(plain, at, row.length), row, 0, row.length);
    }
    Lz4Compressor lz4 = scratch.lz4;
    byte[] packed = scratch.packed(lz4.maxCompressedLength(length));
    int packedLength = lz4.compress(plain, 0, length, packed, 0, packed.length);
    out.writeInt(length);
    out.writeInt(packedLength);
    out.write(packed, 0, packedLength);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    int length = in.readInt();
    int packedLength = in.readInt();
    Scratch scratch = SCRATCH.get();
    byte[] plain = scratch.plain(length);
    byte[] packed = scratch.packed(packedLength);
    in.readFully(packed, 0, packedLength);
    new Lz4Decompressor().decompress(packed, 0, packedLength, plain, 0, length);
    rows = new ArrayList<>();
    for (int at = 0; at < length; ) {
      int start = at + Integer.BYTES;
      at = start + Bytes.toInt(plain, at);
      rows.add(Arrays.copyOfRange(plain, start, at));
    }
  }

  /**
   * Room for all but the chunks of one large row, as new arrays are never in the processor's cache.
   */
  private static final class Scratch {
    private static final int BYTES = 80 << 10;

    final Lz4Compressor lz4 = new Lz4Compressor();
    private final byte[] plain = new byte[BYTES];
    private final byte[] packed = new byte[BYTES];

    byte[] plain(int length) {
      return length <= BYTES ? plain : new byte[length];
    }

    byte[] packed(int length) {
      return length <= BYTES ? packed : new byte[length];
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

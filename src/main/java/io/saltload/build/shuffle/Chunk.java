package io.saltload.build.shuffle;

import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.saltload.build.rows.RowBytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;
import org.xerial.snappy.Snappy;

/**
 * A sorted run of packed rows, each after its length. Hadoop's cost is per record, so rows travel
 * in chunks.
 */
public final class Chunk implements Writable, Iterable<byte[]> {
  /**
   * Room for all but the chunks of one large row, as new arrays are never in the processor's cache.
   */
  private static final int SCRATCH_BYTES = 80 << 10;

  private static final ThreadLocal<byte[]> SCRATCH =
      ThreadLocal.withInitial(() -> new byte[SCRATCH_BYTES]);

  /**
   * Hadoop's snappy takes an eighth off a build, but loads only where its temporary folder allows.
   * Both write one format.
   */
  private static final boolean IS_NATIVE = hasNativeSnappy();

  private static final int AS_THEY_ARE = -1;

  private byte[] rows;
  private final boolean compresses;

  public Chunk() {
    this(new byte[0], false);
  }

  public Chunk(byte[] rows, boolean compresses) {
    this.rows = rows;
    this.compresses = compresses;
  }

  /** Returns whether rows like these are worth compressing: measurements alone are not. */
  static boolean shrink(byte[] rows) throws IOException {
    return compress(rows, roomToCompress(rows)) < rows.length - rows.length / 5;
  }

  /** Returns a copy of each row, also once Hadoop has reused this object. */
  @Override
  public Iterator<byte[]> iterator() {
    byte[] all = rows;
    return new Iterator<>() {
      private int at;

      @Override
      public boolean hasNext() {
        return at < all.length;
      }

      @Override
      public byte[] next() {
        int start = at + Integer.BYTES;
        at = start + Bytes.toInt(all, at);
        return Arrays.copyOfRange(all, start, at);
      }
    };
  }

  /** Returns the shuffle's key: the first row's key and origin. */
  public BytesWritable head() {
    return new BytesWritable(RowBytes.head(rows, Integer.BYTES));
  }

  /**
   * Any compression is done here. Hadoop's own compression would begin again at every spill and
   * merge.
   */
  @Override
  public void write(DataOutput out) throws IOException {
    byte[] packed = compresses ? roomToCompress(rows) : rows;
    int length = compresses ? compress(rows, packed) : rows.length;
    out.writeInt(rows.length);
    out.writeInt(compresses ? length : AS_THEY_ARE);
    out.write(packed, 0, length);
  }

  private static byte[] roomToCompress(byte[] rows) {
    return roomFor(32 + rows.length + rows.length / 6);
  }

  private static int compress(byte[] rows, byte[] packed) throws IOException {
    return IS_NATIVE
        ? Snappy.compress(rows, 0, rows.length, packed, 0)
        : new SnappyCompressor().compress(rows, 0, rows.length, packed, 0, packed.length);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    rows = new byte[in.readInt()];
    int length = in.readInt();
    if (length == AS_THEY_ARE) {
      in.readFully(rows);
      return;
    }
    byte[] packed = roomFor(length);
    in.readFully(packed, 0, length);
    if (IS_NATIVE) {
      Snappy.uncompress(packed, 0, length, rows, 0);
    } else {
      new SnappyDecompressor().decompress(packed, 0, length, rows, 0, rows.length);
    }
  }

  private static byte[] roomFor(int length) {
    return length <= SCRATCH_BYTES ? SCRATCH.get() : new byte[length];
  }

  private static boolean hasNativeSnappy() {
    try {
      return Snappy.maxCompressedLength(1) > 0;
    } catch (Error missingOrNotLoadable) {
      return false;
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

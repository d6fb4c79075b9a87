package io.saltload.job.hfile;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.io.DataOutputBuffer;

/**
 * A bloom filter of rows, in chunks that are each sized for the rows that they got.
 *
 * <pre>
 * meta: version (4 bytes), bytes of all chunks (8), hashes for each row (4), kind of hash (4),
 *       rows (8), room for rows (8), chunks (4), 0 for no comparator, their {@link BlockIndex}
 * </pre>
 */
final class RowBloom {
  private static final int VERSION = 3;
  private static final int MURMUR = 1;
  private static final int MULTIPLIER = 0x5bd1e995;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final Blocks blocks;
  private final double bitsPerRow;
  private final int hashes;
  private final BlockIndex chunks = new BlockIndex();

  /** Two for each row of the open chunk. */
  private final int[] pending;

  private int filled;
  private byte[] firstRow = {};
  private long rows;
  private long bytes;

  RowBloom(Blocks blocks, Configuration conf) {
    this.blocks = blocks;
    bitsPerRow =
        -Math.log(conf.getFloat("io.storefile.bloom.error.rate", 0.01f))
            / (Math.log(2) * Math.log(2));
    hashes = (int) Math.max(1, Math.round(bitsPerRow * Math.log(2)));
    pending =
        new int
            [2
                * (int)
                    Math.max(
                        1,
                        conf.getInt("io.storefile.bloom.block.size", 128 << 10)
                            * 8.0
                            / Math.max(1, bitsPerRow))];
  }

  /** Takes each row once, in order. */
  void add(byte[][] keys, int count) throws IOException {
    for (int at = 0; at < count; ) {
      if (filled == pending.length) {
        writeChunk();
      }
      if (filled == 0) {
        firstRow = keys[at];
      }
      int end = Math.min(count, at + (pending.length - filled) / 2);
      hash(keys, at, end);
      at = end;
    }
  }

  private void hash(byte[][] keys, int from, int to) {
    for (int at = from; at < to; at++) {
      int first = hash(keys[at], 0);
      pending[filled++] = first;
      pending[filled++] = hash(keys[at], first);
    }
  }

  private void writeChunk() throws IOException {
    byte[] chunk = new byte[1 + (int) (bitsPerRow * filled / 2 / Byte.SIZE)];
    int bits = chunk.length * Byte.SIZE;
    for (int row = 0; row < filled; row += 2) {
      for (int i = 0, sum = pending[row]; i < hashes; i++, sum += pending[row + 1]) {
        int bit = Math.abs(sum % bits);
        chunk[bit >> 3] |= (byte) (1 << (bit & 7));
      }
    }
    chunks.add(firstRow, blocks.offset, blocks.write(BlockType.BLOOM_CHUNK, chunk, chunk.length));
    rows += filled / 2;
    bytes += chunk.length;
    filled = 0;
  }

  /** Writes the last chunk, and returns the block that lists them all. */
  DataOutputBuffer finish() throws IOException {
    writeChunk();
    DataOutputBuffer meta = new DataOutputBuffer();
    meta.writeInt(VERSION);
    meta.writeLong(bytes);
    meta.writeInt(hashes);
    meta.writeInt(MURMUR);
    meta.writeLong(rows);
    meta.writeLong(rows);
    meta.writeInt(chunks.size());
    meta.write(0);
    chunks.writeAsRoot(meta);
    return meta;
  }

  /**
   * MurmurHash2 as HBase has it, which unlike the libraries' takes the last bytes with their sign.
   */
  private static int hash(byte[] row, int seed) {
    int hash = seed ^ row.length;
    int at = 0;
    for (; at + Integer.BYTES <= row.length; at += Integer.BYTES) {
      int word = (int) INTS.get(row, at) * MULTIPLIER;
      hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
    }
    if (at < row.length) {
      for (int i = at; i < row.length; i++) {
        hash ^= row[i] << (Byte.SIZE * (i - at));
      }
      hash *= MULTIPLIER;
    }
    hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
    return hash ^ (hash >>> 15);
  }
}

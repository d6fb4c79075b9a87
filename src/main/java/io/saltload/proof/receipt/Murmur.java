package io.saltload.proof.receipt;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The first half of MurmurHash3's x64 128-bit hash, with seed 0. The libraries' versions read a
 * byte at a time or allocate, and this runs several times for every cell.
 */
final class Murmur {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long C1 = 0x87c37b91114253d5L;
  private static final long C2 = 0x4cf5ad432745937fL;
  private static final int BLOCK = 2 * Long.BYTES;

  private Murmur() {}

  static long hash(byte[] bytes, int offset, int length) {
    long low = 0;
    long high = 0;
    int end = offset + length;
    int at = offset;
    for (; at + BLOCK <= end; at += BLOCK) {
      low =
          (Long.rotateLeft(low ^ scrambleLow((long) LONGS.get(bytes, at)), 27) + high) * 5
              + 0x52dce729;
      high =
          (Long.rotateLeft(high ^ scrambleHigh((long) LONGS.get(bytes, at + Long.BYTES)), 31) + low)
                  * 5
              + 0x38495ab5;
    }
    if (end - at > Long.BYTES) {
      high ^= scrambleHigh(word(bytes, at + Long.BYTES, end - at - Long.BYTES));
    }
    if (end > at) {
      low ^= scrambleLow(word(bytes, at, Math.min(Long.BYTES, end - at)));
    }
    low ^= length;
    high ^= length;
    low += high;
    return mix(low) + mix(high + low);
  }

  /** Returns 1 to 8 bytes as a little-endian number. */
  private static long word(byte[] bytes, int at, int count) {
    int unused = Byte.SIZE * (Long.BYTES - count);
    if (at + count >= Long.BYTES) {
      return (long) LONGS.get(bytes, at + count - Long.BYTES) >>> unused;
    }
    long word = 0;
    for (int i = count - 1; i >= 0; i--) {
      word = word << Byte.SIZE | (bytes[at + i] & 0xFF);
    }
    return word;
  }

  private static long scrambleLow(long word) {
    return Long.rotateLeft(word * C1, 31) * C2;
  }

  private static long scrambleHigh(long word) {
    return Long.rotateLeft(word * C2, 33) * C1;
  }

  /** The finalizer, in which every bit of the input reaches every bit of the result. */
  static long mix(long input) {
    long h = (input ^ (input >>> 33)) * 0xff51afd7ed558ccdL;
    h = (h ^ (h >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return h ^ (h >>> 33);
  }
}

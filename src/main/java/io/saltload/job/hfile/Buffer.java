package io.saltload.job.hfile;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Bytes that grow. Unlike a stream's, its methods check for no room: {@link #reserve} comes first.
 */
final class Buffer {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  byte[] bytes = new byte[1024];
  int length;

  void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more, 2 * bytes.length));
    }
  }

  void put(int oneByte) {
    bytes[length++] = (byte) oneByte;
  }

  void put(byte[] from, int offset, int count) {
    System.arraycopy(from, offset, bytes, length, count);
    length += count;
  }

  void putShort(int value) {
    put(value >> Byte.SIZE);
    put(value);
  }

  void putInt(int value) {
    INTS.set(bytes, length, value);
    length += Integer.BYTES;
  }

  /** Seven bits a byte, the lowest first. */
  void putNumber(int number) {
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      put(rest | 0x80);
    }
    put(rest);
  }
}

package io.saltload.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Appends to an array. Most values are so short that a call to copy them costs more than the copy.
 */
public final class Append {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Bytes are quick to append if their array has this many from their start. */
  public static final int SHORT = 2 * Long.BYTES;

  private Append() {}

  /** Writes seven bits a byte, the lowest first, and returns where they end. */
  public static int number(byte[] out, int offset, int number) {
    int at = offset;
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      out[at++] = (byte) (rest | 0x80);
    }
    out[at] = (byte) rest;
    return at + 1;
  }

  /** Returns where the bytes end. Those after them may change too. */
  public static int bytes(byte[] out, int at, byte[] bytes, int offset, int length) {
    if (length <= SHORT && offset <= bytes.length - SHORT && at <= out.length - SHORT) {
      LONGS.set(out, at, (long) LONGS.get(bytes, offset));
      LONGS.set(out, at + Long.BYTES, (long) LONGS.get(bytes, offset + Long.BYTES));
    } else {
      System.arraycopy(bytes, offset, out, at, length);
    }
    return at + length;
  }
}

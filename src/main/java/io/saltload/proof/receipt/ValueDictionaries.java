package io.saltload.proof.receipt;

import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Shortens the 4-byte hashes of values in a file of receipts, and loses no bit of them. Most
 * columns repeat their values, so each numbers those that it meets. The writer and the reader build
 * the same dictionaries.
 *
 * <pre>
 * value: its number, or 0 and then its hash; in 1 byte while the column has fewer than 256, then in 2
 * </pre>
 *
 * A column that meets a value for which there is no room has plain hashes from then on.
 */
final class ValueDictionaries {
  static final int MOST_BYTES_A_VALUE = Character.BYTES + Integer.BYTES;

  private static final int FIRST_SIZE = 16;

  private final Map<Long, Dictionary> byColumn = new HashMap<>();
  private final Dictionary none = new Dictionary();

  /** The values that all columns may still number, which bounds the memory at a few MB. */
  private int room = 1 << 18;

  ValueDictionaries() {
    none.isGivenUp = true;
  }

  Dictionary[] of(long[] columns) {
    return Arrays.stream(columns).mapToObj(this::of).toArray(Dictionary[]::new);
  }

  private Dictionary of(long column) {
    if (room >= FIRST_SIZE && !byColumn.containsKey(column)) {
      room -= FIRST_SIZE;
      byColumn.put(column, new Dictionary());
    }
    return byColumn.getOrDefault(column, none);
  }

  /** One column's values. */
  final class Dictionary {
    private int[] hashByNumber = new int[FIRST_SIZE];
    private int last;
    private boolean isGivenUp;

    /** The writer's open-addressed index. */
    private char[] numberBySlot = {};

    /** Returns where the value ends. */
    int write(int hash, byte[] out, int start) {
      if (isGivenUp) {
        return Bytes.putInt(out, start, hash);
      }
      if (numberBySlot.length < 2 * hashByNumber.length) {
        numberBySlot = new char[2 * hashByNumber.length];
        for (int number = 1; number <= last; number++) {
          numberBySlot[slotOf(hashByNumber[number])] = (char) number;
        }
      }
      int slot = slotOf(hash);
      char number = numberBySlot[slot];
      int end =
          last < 256
              ? Bytes.putByte(out, start, (byte) number)
              : Bytes.putShort(out, start, (short) number);
      if (number != 0) {
        return end;
      }
      learn(hash);
      numberBySlot[slot] = (char) last;
      return Bytes.putInt(out, end, hash);
    }

    private int slotOf(int hash) {
      int mask = numberBySlot.length - 1;
      int slot = hash & mask;
      while (numberBySlot[slot] != 0 && hashByNumber[numberBySlot[slot]] != hash) {
        slot = (slot + 1) & mask;
      }
      return slot;
    }

    int read(DataInput in) throws IOException {
      if (isGivenUp) {
        return in.readInt();
      }
      int number = last < 256 ? in.readUnsignedByte() : in.readUnsignedShort();
      if (number != 0) {
        return hashByNumber[number];
      }
      int hash = in.readInt();
      learn(hash);
      return hash;
    }

    private void learn(int hash) {
      isGivenUp = last == Character.MAX_VALUE || room == 0;
      if (!isGivenUp) {
        room--;
        if (++last == hashByNumber.length) {
          hashByNumber = Arrays.copyOf(hashByNumber, 2 * last);
        }
        hashByNumber[last] = hash;
      }
    }
  }
}

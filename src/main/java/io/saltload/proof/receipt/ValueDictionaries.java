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
    Dictionary[] found = new Dictionary[columns.length];
    for (int i = 0; i < found.length; i++) {
      Dictionary known = byColumn.get(columns[i]);
      found[i] = known != null ? known : start(columns[i]);
    }
    return found;
  }

  private Dictionary start(long column) {
    if (room < FIRST_SIZE) {
      return none;
    }
    room -= FIRST_SIZE;
    Dictionary fresh = new Dictionary();
    byColumn.put(column, fresh);
    return fresh;
  }

  /** One column's values. */
  final class Dictionary {
    private int[] hashByNumber = new int[FIRST_SIZE];
    private int last;
    private boolean isGivenUp;

    /**
     * The writer's open-addressed index. A slot has both hash and number, as each look misses the
     * cache.
     */
    private long[] slots = {0};

    /** Fetches, for some hashes, the slots in which they most likely are. */
    void guess(int[] hashes, long[] guesses, int from, int to, int step) {
      for (int at = from; at < to; at += step) {
        guesses[at] = slots[hashes[at] & (slots.length - 1)];
      }
    }

    /** Returns where the value ends. */
    int write(int hash, long guess, byte[] out, int start) {
      if (isGivenUp) {
        return Bytes.putInt(out, start, hash);
      }
      char number = (char) (guess != 0 && hashIn(guess) == hash ? guess : slots[slotOf(hash)]);
      int end =
          last < 256
              ? Bytes.putByte(out, start, (byte) number)
              : Bytes.putShort(out, start, (short) number);
      if (number != 0) {
        return end;
      }
      learn(hash);
      index();
      return Bytes.putInt(out, end, hash);
    }

    /** Adds the last value to the slots, which stay half empty. */
    private void index() {
      int first = last;
      if (isGivenUp) {
        slots = new long[1];
        return;
      }
      if (slots.length < 2 * hashByNumber.length) {
        slots = new long[2 * hashByNumber.length];
        first = 1;
      }
      for (int number = first; number <= last; number++) {
        slots[slotOf(hashByNumber[number])] = (long) hashByNumber[number] << Integer.SIZE | number;
      }
    }

    private int hashIn(long slot) {
      return (int) (slot >> Integer.SIZE);
    }

    private int slotOf(int hash) {
      int mask = slots.length - 1;
      int slot = hash & mask;
      while (slots[slot] != 0 && hashIn(slots[slot]) != hash) {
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

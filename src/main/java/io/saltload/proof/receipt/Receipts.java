package io.saltload.proof.receipt;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/**
 * A load's keys in order, with a hash of each cell. They outlive the HFiles and the input, so that
 * a load can be proved row by row after later writes have replaced some of its cells.
 *
 * <pre>
 * rows, -1; all in {@link Frames}
 * row: 4 * runs + 2 * newColumns + newLength, the key's length if that is new, the runs,
 *      if its columns are new their number and 8-byte hashes,
 *      each value's hash as in {@link ValueDictionaries}
 * run: bytes that are as in the key before, bytes that differ, those bytes
 * </pre>
 *
 * A run's two counts are one number, {@code 8 * same + differing - 1} less 112, for up to 8 bytes.
 * Numbers are Hadoop's variable-length integers, which take one byte from -112 to 127.
 */
public final class Receipts {
  static final int NEW_LENGTH = 1;
  static final int NEW_COLUMNS = 2;
  static final int KINDS = 4;
  static final int LONGEST_RUN = 8;
  static final int LOWEST_IN_A_BYTE = -112;

  private Receipts() {}

  static final class Reader extends RowCursor {
    private ValueDictionaries all = new ValueDictionaries();
    private ValueDictionaries.Dictionary[] dictionaries = {};
    private int[] hashes = {};

    Reader(Configuration conf, RowFiles files, KeyRange range) {
      super(conf, files, range);
    }

    @Override
    void startFile() {
      key = new byte[0];
      all = new ValueDictionaries();
    }

    @Override
    void readRow(DataInputStream file, int kind) throws IOException {
      int length = (kind & NEW_LENGTH) != 0 ? readNumber(file) : key.length;
      if (length < 0 || length > KeyLayout.MAX_KEY_BYTES) {
        throw damaged();
      }
      key = Arrays.copyOf(key, length);
      for (int run = 0, at = 0; run < kind / KINDS; run++) {
        int counts = readNumber(file) - LOWEST_IN_A_BYTE;
        int start = at + counts / LONGEST_RUN;
        at = start + counts % LONGEST_RUN + 1;
        if (counts < 0 || at > length) {
          throw damaged();
        }
        file.readFully(key, start, at - start);
      }
      if ((kind & NEW_COLUMNS) != 0) {
        readColumns(file, readNumber(file));
        dictionaries = all.of(columns);
        hashes = new int[columns.length];
      }
      for (int cell = 0; cell < hashes.length; cell++) {
        hashes[cell] = dictionaries[cell].read(file);
      }
    }

    @Override
    public boolean hasValue(int cell, long valueHash) {
      return hashes[cell] == (int) valueHash;
    }
  }
}

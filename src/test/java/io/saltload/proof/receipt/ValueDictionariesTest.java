package io.saltload.proof.receipt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueDictionariesTest {
  /**
   * Past the first byte, past a column's 65,535 values, past the room of all, and past the room for
   * columns.
   */
  @ParameterizedTest
  @CsvSource({
    "1, 200, 5000, 1.2",
    "3, 5000, 100000, 2.3",
    "1, 70000, 400000, 4.1",
    "20, 30000, 40000, 5",
    "30000, 3, 10, 4.5"
  })
  void givesBackEveryBit(int columns, int distinct, int rows, double mostBytesAValue)
      throws IOException {
    Random random = new Random(columns);
    int[] known = random.ints(distinct).toArray();
    known[0] = 0;
    int[] hashes = random.ints((long) columns * rows, 0, distinct).map(i -> known[i]).toArray();
    long[] names = random.longs(columns).toArray();

    ValueDictionaries.Dictionary[] writing = new ValueDictionaries().of(names);
    byte[] file = new byte[hashes.length * ValueDictionaries.MOST_BYTES_A_VALUE];
    int length = 0;
    for (int i = 0; i < hashes.length; i++) {
      length = writing[i % columns].write(hashes[i], 0, file, length);
    }

    ValueDictionaries.Dictionary[] reading = new ValueDictionaries().of(names);
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(file, 0, length));
    int[] read = new int[hashes.length];
    for (int i = 0; i < read.length; i++) {
      read[i] = reading[i % columns].read(in);
    }
    assertThat(Arrays.mismatch(read, hashes)).isEqualTo(-1);
    assertThat(in.read()).isEqualTo(-1);
    assertThat((double) length / hashes.length).isLessThan(mostBytesAValue);
  }
}

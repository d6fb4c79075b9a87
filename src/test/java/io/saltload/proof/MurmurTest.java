package io.saltload.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.commons.codec.digest.MurmurHash3;
import org.junit.jupiter.api.Test;

class MurmurTest {
  @Test
  void agreesWithCommonsCodecAtEveryLengthAndOffset() {
    byte[] bytes = new byte[80];
    new Random(1).nextBytes(bytes);
    for (int offset = 0; offset < 10; offset++) {
      for (int length = 0; offset + length <= bytes.length; length++) {
        assertThat(Murmur.hash(bytes, offset, length))
            .as("%d bytes at %d", length, offset)
            .isEqualTo(MurmurHash3.hash128x64(bytes, offset, length, 0)[0]);
      }
    }
  }

  @Test
  void shortBytesHashTheSameFromANumber() {
    byte[] bytes = {-1, 2, -3, 4, -5, 6, -7, 8};
    long word = 0;
    for (int length = 1; length <= bytes.length; length++) {
      word |= Byte.toUnsignedLong(bytes[length - 1]) << (Byte.SIZE * (length - 1));
      assertThat(Murmur.hashShort(word, length))
          .isEqualTo(MurmurHash3.hash128x64(bytes, 0, length, 0)[0]);
    }
  }
}

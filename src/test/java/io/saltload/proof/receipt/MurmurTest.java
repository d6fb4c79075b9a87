package io.saltload.proof.receipt;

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
}

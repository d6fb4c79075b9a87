package io.saltload.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AppendTest {
  @Test
  void copiesAnyLengthUpToTheEndsOfBothArrays() {
    byte[] source = new byte[40];
    new Random(1).nextBytes(source);
    for (int length = 0; length <= Append.SHORT + 1; length++) {
      for (int offset = 0; offset + length <= source.length; offset++) {
        for (int at = 0; at + length <= source.length; at++) {
          byte[] out = new byte[source.length];

          int end = Append.bytes(out, at, source, offset, length);

          byte[] expected = new byte[at + length];
          System.arraycopy(source, offset, expected, at, length);
          assertThat(Arrays.copyOf(out, end)).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void writesNumbersFromTheirLowestBits() {
    assertThat(number(0)).containsExactly(0);
    assertThat(number(127)).containsExactly(0x7F);
    assertThat(number(128)).containsExactly(0x80, 0x01);
    assertThat(number(Integer.MAX_VALUE)).containsExactly(0xFF, 0xFF, 0xFF, 0xFF, 0x07);
  }

  private static byte[] number(int number) {
    byte[] out = new byte[6];
    return Arrays.copyOfRange(out, 1, Append.number(out, 1, number));
  }
}

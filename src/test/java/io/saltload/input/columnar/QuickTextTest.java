package io.saltload.input.columnar;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.time.Instant;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class QuickTextTest {
  private static final int ROUNDS = 50_000;

  private final QuickText quick = new QuickText();
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void aDoubleHasTheLibrarysText() {
    for (double edge :
        new double[] {
          0, 1e-3, 1, 10, 9_999_999.999_999, 1e7, Double.MAX_VALUE, Double.POSITIVE_INFINITY
        }) {
      checkAround(edge);
    }
    checkAround(Double.NaN);
    for (int i = 0; i < ROUNDS; i++) {
      long digits = random.nextLong((long) Math.pow(10, random.nextInt(1, 16)));
      checkAround(Double.parseDouble(digits + "e-" + random.nextInt(10)));
      checkAround(Double.longBitsToDouble(random.nextLong()));
    }
  }

  private void checkAround(double middle) {
    for (double value :
        new double[] {middle, -middle, Math.nextUp(middle), Math.nextDown(middle)}) {
      assertThat(new String(quick.of(value), US_ASCII))
          .isEqualTo(NumberOutput.toString(value, true));
    }
  }

  @Test
  void anInstantHasItsOwnText() {
    for (int i = 0; i < ROUNDS; i++) {
      // Up to what 64 bits of milliseconds hold, which is the widest that a file can store.
      long seconds = (random.nextLong() / 1000) >> random.nextInt(54);
      long unit = (long) Math.pow(10, random.nextInt(10));
      Instant instant = Instant.ofEpochSecond(seconds, random.nextInt(1_000_000_000) / unit * unit);
      assertThat(new String(quick.of(instant), US_ASCII)).isEqualTo(instant.toString());
    }
  }
}

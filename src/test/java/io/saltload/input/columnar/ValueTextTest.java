package io.saltload.input.columnar;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueTextTest {
  private static final int ROUNDS = 50_000;

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void aDoubleHasTheSameTextOnEveryJvm() {
    assertThat(
            Stream.of(
                    0.0,
                    -0.0,
                    1e-3,
                    1e-4,
                    9_999_999.999_999,
                    1e7,
                    Double.parseDouble("2e23"),
                    Double.NaN)
                .map(ValueText::string))
        .containsExactly(
            "0.0", "-0.0", "0.001", "1.0E-4", "9999999.999999", "1.0E7", "2.0E23", "NaN");
  }

  @Test
  void aDoubleReadsBackFromItsText() {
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
      assertThat(Double.valueOf(new String(ValueText.of(value), US_ASCII)))
          .isEqualTo(Double.valueOf(value));
    }
  }

  @Test
  void anInstantHasItsOwnText() {
    for (int i = 0; i < ROUNDS; i++) {
      // Up to what 64 bits of milliseconds hold, which is the widest that a file can store.
      long seconds = (random.nextLong() / 1000) >> random.nextInt(54);
      long unit = (long) Math.pow(10, random.nextInt(10));
      Instant instant = Instant.ofEpochSecond(seconds, random.nextInt(1_000_000_000) / unit * unit);
      assertThat(new String(ValueText.of(instant), US_ASCII)).isEqualTo(instant.toString());
    }
  }

  @Test
  void aShortDecimalHasTheTextThatAnyDoubleWould() {
    DoubleStream.concat(
            DoubleStream.of(
                0, -0.0, 1e-3, 9.99e-4, 1e7, 9999999.999999, Double.NaN, Double.NEGATIVE_INFINITY),
            DoubleStream.generate(
                    () ->
                        BigDecimal.valueOf(
                                random.nextLong() >> random.nextInt(64), random.nextInt(10))
                            .doubleValue())
                .limit(ROUNDS))
        .flatMap(value -> DoubleStream.of(value, Math.nextUp(value)))
        .forEach(
            value ->
                assertThat(new String(ValueText.of(value), US_ASCII))
                    .isEqualTo(ValueText.string(value)));
  }
}

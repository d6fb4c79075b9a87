package io.saltload.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FloatTextTest {
  @Test
  void agreesWithAPortOfJava19sPrinter() {
    Random random = new Random(1);
    java.util.stream.DoubleStream powers =
        IntStream.range(-1074, 1024).mapToDouble(power -> Math.scalb(1.0, power));
    java.util.stream.DoubleStream tens =
        IntStream.range(-323, 308).mapToDouble(power -> Double.parseDouble("2E" + power));
    Stream.of(
            powers,
            tens,
            random.longs(3000).mapToDouble(Double::longBitsToDouble),
            random.ints(3000).mapToDouble(whole -> whole / 1000.0),
            random.ints(3000).mapToDouble(Float::intBitsToFloat))
        .flatMapToDouble(values -> values)
        .forEach(
            value -> {
              assertThat(FloatText.of(value)).isEqualTo(NumberOutput.toString(value, true));
              assertThat(FloatText.of((float) value))
                  .isEqualTo(NumberOutput.toString((float) value, true));
            });
  }
}

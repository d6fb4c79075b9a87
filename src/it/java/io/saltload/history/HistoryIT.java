package io.saltload.history;

import java.io.File;
import java.util.stream.LongStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays seeded histories against a model. -Dhistories sets how many, and -Dhistories.seed the
 * first.
 */
@Tag("slow")
class HistoryIT {
  static LongStream seeds() {
    long first = Long.getLong("histories.seed", 1);
    return LongStream.range(first, first + Long.getLong("histories", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Execution(ExecutionMode.CONCURRENT)
  void aTableEqualsItsFinishedWritesInOrder(long seed, @TempDir File folder) {
    Play history = new Play(seed, folder);
    try {
      history.play();
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "Failed with -Dhistories.seed="
              + seed
              + " -Dhistories=1, after:\n  "
              + String.join("\n  ", history.log)
              + "\n"
              + ExceptionUtils.getRootCauseMessage(e),
          e);
    }
  }
}

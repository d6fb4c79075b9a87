package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Plays seeded histories in memory. -Dhistories sets how many, and -Dhistories.seed the first. */
class ModelTest {
  @Test
  void everyCommandEndsAsTheModelSays() throws IOException {
    long first = Long.getLong("histories.seed", 1);
    long count = Long.getLong("histories", 200);
    Map<String, Long> outcomes = new TreeMap<>();
    for (long seed = first; seed < first + count; seed++) {
      Game game = new Game(seed, outcome -> outcomes.merge(outcome, 1L, Long::sum));
      try {
        game.play();
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError(
            "Failed with -Dhistories.seed="
                + seed
                + " -Dhistories=1, after:\n  "
                + String.join("\n  ", game.log)
                + "\n"
                + e.getMessage(),
            e);
      }
    }
    System.out.println(count + " histories: " + outcomes);
    if (count >= 200) {
      assertThat(outcomes.keySet())
          .as("what the histories met")
          .contains(
              "load 0",
              "load 1",
              "load 3",
              "load 4",
              "load killed",
              "replace 0",
              "replace 3",
              "replace 4",
              "replace killed",
              "delete 0",
              "delete 3",
              "delete killed",
              "undo 0",
              "undo 2",
              "undo killed",
              "verify 0",
              "verify 2",
              "verify 4");
    }
  }
}

package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Plays seeded histories of a feed in memory. -Dhistories sets ten times their number, and
 * -Dhistories.seed the first.
 */
class FeedModelTest {
  @Test
  void eachRecordTakesEffectOnce() throws IOException {
    long first = Long.getLong("histories.seed", 1);
    long count = Math.max(1, Long.getLong("histories", 200) / 10);
    Map<String, Long> outcomes = new TreeMap<>();
    for (long seed = first; seed < first + count; seed++) {
      FeedGame game = new FeedGame(seed, outcome -> outcomes.merge(outcome, 1L, Long::sum));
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
    System.out.println(count + " histories of a feed: " + outcomes);
    if (count >= 20) {
      assertThat(outcomes.keySet())
          .as("what the histories met")
          .contains(
              "grow",
              "touch",
              "rename",
              "copy",
              "rotate",
              "rewrite",
              "put back",
              "move on",
              "held",
              "withdrawn",
              "feed undo",
              "clean");
    }
  }
}

package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Plays seeded histories of a feed in memory. -Dhistories sets ten times their number, and
 * -Dhistories.seed the first.
 */
class FeedModelTest {
  @Test
  void eachRecordTakesEffectOnce() {

    long count = Math.max(1, Long.getLong("histories", 200) / 10);
    Set<String> outcomes =
        Histories.play(count, (seed, met, log) -> new FeedGame(seed, met, log).play());
    if (count >= 20) {
      assertThat(outcomes)
          .as("what the histories met")
          .contains(
              "template",
              "grow",
              "touch",
              "rename",
              "copy",
              "merge",
              "export",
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

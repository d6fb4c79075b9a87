package io.saltload.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

/** Plays seeded histories in memory. -Dhistories sets how many, and -Dhistories.seed the first. */
class ModelTest {
  @Test
  void everyCommandEndsAsTheModelSays() {

    long count = Long.getLong("histories", 200);
    Set<String> outcomes =
        Histories.play(count, (seed, met, log) -> new Game(seed, met, log).play());
    if (count >= 200) {
      assertThat(outcomes)
          .as("what the histories met")
          .contains(
              "template",
              "another's table",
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

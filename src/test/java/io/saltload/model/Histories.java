package io.saltload.model;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Plays seeded histories, from the one that -Dhistories.seed names. */
final class Histories {
  interface Player {
    void play(long seed, Consumer<String> outcomes, List<String> log) throws IOException;
  }

  private Histories() {}

  /** Returns the outcomes that they met. A failure tells how to play its history again. */
  static Set<String> play(long count, Player player) {
    long first = Long.getLong("histories.seed", 1);
    Map<String, Long> outcomes = new TreeMap<>();
    for (long seed = first; seed < first + count; seed++) {
      List<String> log = new ArrayList<>();
      try {
        player.play(seed, outcome -> outcomes.merge(outcome, 1L, Long::sum), log);
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError(
            "Failed with -Dhistories.seed="
                + seed
                + " -Dhistories=1, after:\n  "
                + String.join("\n  ", log)
                + "\n"
                + e.getMessage(),
            e);
      }
    }
    System.out.println(count + " histories: " + outcomes);
    return outcomes.keySet();
  }
}

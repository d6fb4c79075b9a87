package io.saltload.ledger;

import static io.saltload.SaltloadException.badOptions;

import java.util.Arrays;
import java.util.Locale;

/** How far a write has come. It only advances. */
public enum WriteState {
  PLANNED("PLANNED", 0),
  /** A build is finished and no driver has begun to commit it. */
  BUILT("BUILT", 10),
  /** Some rows may be visible. */
  COMMITTING("COMMITTING", 20),
  VERIFIED("VERIFIED", 30),
  /** A correction has counted the rows that go, and may have deleted some. */
  REPLACING("REPLACING", 40),
  DONE("DONE", 50);

  final String stored;
  private final int rank;

  WriteState(String stored, int rank) {
    this.stored = stored;
    this.rank = rank;
  }

  static WriteState named(String stored) {
    return Arrays.stream(values())
        .filter(state -> state.stored.equals(stored))
        .findFirst()
        .orElseThrow(
            () ->
                badOptions(
                    "The ledger has a record in the state %s, which this release does not know;"
                        + " upgrade Saltload",
                    stored));
  }

  public boolean hasReached(WriteState other) {
    return rank >= other.rank;
  }

  /** Returns the name that results give it. */
  public String word() {
    return stored.toLowerCase(Locale.ROOT);
  }
}

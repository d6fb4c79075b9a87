package io.saltload.testing.memory;

import java.io.IOException;

/** Hears of each change to a table or a file, and may throw to fail the call that makes it. */
public interface EffectHook {
  EffectHook NONE = (moment, effect) -> {};

  enum Moment {
    BEFORE,
    AFTER
  }

  /**
   * The effect is a verb, and a table's name or a path: {@code create}, {@code alter}, {@code put},
   * {@code delete}, {@code putIf}, {@code increment} or {@code bulkLoad}; {@code write}, {@code
   * rename}, {@code remove} or {@code commit}. The row or second path follows, if there is one.
   */
  void at(Moment moment, String effect) throws IOException;
}

package io.saltload.input.record;

import io.saltload.SaltloadException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The inputs that a refusal is about, so that a feed can go on without them. It rides on the
 * refusal as a suppressed exception.
 */
public final class Blame extends Exception {
  private static final long serialVersionUID = 1;

  private final transient Map<Input, SaltloadException> refusals = new LinkedHashMap<>();

  public Blame() {
    super(null, null, false, false);
  }

  /** Keeps each input's first refusal. */
  public Blame add(Input input, SaltloadException refusal) {
    refusals.putIfAbsent(input, refusal);
    return this;
  }

  public void throwFirst() {
    for (SaltloadException first : refusals.values()) {
      first.addSuppressed(this);
      throw first;
    }
  }

  /**
   * Returns the refusal of each input that this one stands for; none if it is of the options or the
   * table.
   */
  public static Map<Input, SaltloadException> in(SaltloadException refusal) {
    return Arrays.stream(refusal.getSuppressed())
        .filter(Blame.class::isInstance)
        .map(blame -> ((Blame) blame).refusals)
        .findFirst()
        .orElse(Map.of());
  }
}

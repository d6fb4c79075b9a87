package io.saltload.retract;

import java.util.Set;
import java.util.TreeSet;

/** What a write will cost the table, in rows. */
public final class Loss {
  /** The rows that stay, with a stored value changed or gone. */
  public long overwritten;

  public long removed;

  /** The rows that the write meets. */
  public long met;

  /** The parts in which cells were saved. */
  final Set<Integer> filled = new TreeSet<>();

  void add(Loss other) {
    overwritten += other.overwritten;
    removed += other.removed;
    met += other.met;
    filled.addAll(other.filled);
  }

  public boolean savedAny() {
    return !filled.isEmpty();
  }
}

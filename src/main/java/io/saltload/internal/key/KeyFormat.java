package io.saltload.internal.key;

import java.io.Serializable;
import java.util.List;
import java.util.OptionalLong;

/** What a table's row keys are made of, and what can be read back out of one. */
public interface KeyFormat extends Serializable {
  /** {@code SS-TIME-ID}, salted by both. */
  SaltedFormat TIME_FIRST = new TimeFirstKeys();

  /** {@code SS-ID|TIME}, salted by the id, so that one id's history is one range. */
  SaltedFormat ID_FIRST = new IdFirstKeys();

  /** Returns the name that options and a table's layout use. */
  String name();

  /** Returns the lowest stored format of a table that has these keys. */
  int version();

  /** Returns a key's epoch milliseconds, or nothing if it has another shape. */
  OptionalLong timeOf(byte[] key);

  /** Returns a key's id values, or none if it has another shape. */
  List<String> idOf(byte[] key);

  /** Returns whether each id's rows lie together, in time order. */
  boolean groupsIds();
}

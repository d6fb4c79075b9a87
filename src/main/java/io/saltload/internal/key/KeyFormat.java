package io.saltload.internal.key;

import java.io.Serializable;
import java.util.List;
import java.util.OptionalLong;

/**
 * The order of a row key's parts. Every format starts a key with {@code SS-}, its salt; nothing
 * outside a format knows what follows.
 */
public interface KeyFormat extends Serializable {
  /** {@code SS-TIME-ID}, salted by both. */
  KeyFormat TIME_FIRST = new TimeFirstKeys();

  /** {@code SS-ID|TIME}, salted by the id, so that one id's history is one range. */
  KeyFormat ID_FIRST = new IdFirstKeys();

  /** Returns the name that options and a table's layout use. */
  String name();

  /** Returns the lowest stored format of a table that has these keys. */
  int version();

  /**
   * Returns a key with room for the salt, which is not yet written.
   *
   * @throws IllegalArgumentException if no key can hold the time
   */
  byte[] unsalted(long millis, RowId id);

  /** Returns the hash that picks a key's bucket. */
  int hash(byte[] key);

  /** Returns a key's epoch milliseconds, or nothing if it has another shape. */
  OptionalLong timeOf(byte[] key);

  /** Returns a key's id values, or none if it has another shape. */
  List<String> idOf(byte[] key);

  /** Returns whether each id's rows lie together, in time order. If not, each bucket's do. */
  boolean groupsIds();

  /**
   * Returns the bound that those of the rows that lie with this one sort below, if before this
   * time.
   */
  byte[] bound(byte[] key, long millis);

  /** Returns a regular expression that matches the whole keys whose ids match this one. */
  String patternOf(String idPattern);
}

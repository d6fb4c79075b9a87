package io.saltload.internal.key;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.internal.Printable;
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
  default boolean groupsIds() {
    return false;
  }

  /**
   * Returns whether a row may be of these times. One whose key shows no time is of all times
   * together.
   */
  default boolean mayLieIn(TimeWindow window, byte[] key) {
    return window.covers(TimeWindow.ALL) || window.contains(timeOf(key).orElse(Long.MIN_VALUE));
  }

  /**
   * Returns this format to a command that reads the time or the id out of keys, or else refuses
   * that.
   */
  default SaltedFormat salted(String command) {
    if (!(this instanceof SaltedFormat)) {
      throw badOptions(
          "%s needs the time or the id in each key, which cannot be read back out of the key"
              + " template %s. Get rows by their keys, scan them in key order, or undo their load",
          command, Printable.forShell(toString()));
    }
    return (SaltedFormat) this;
  }
}

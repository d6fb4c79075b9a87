package io.saltload.job;

import org.jspecify.annotations.Nullable;

/** Some rows of a DataFrame, as they are computed. */
public interface FrameRows {
  /** Moves to the next row, and returns whether there is one. */
  boolean next();

  /**
   * Returns a column's value: null, a byte array for text and bytes, a Map for a struct or map, a
   * List, a Boolean, a Number, or a value of java.time.
   */
  @Nullable Object get(int column);
}

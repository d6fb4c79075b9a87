package io.saltload.input.columnar;

import io.saltload.input.source.InputSlice;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An open file of one format. */
interface Container extends Closeable {
  /** Returns the top-level columns. */
  List<Shape> shapes();

  /** Returns the top-level columns that would read as a mask, for want of their key. */
  default List<String> maskedColumns() throws IOException {
    return List.of();
  }

  /** Returns how many records the file has, if it says. */
  OptionalLong records();

  /** Prepares to read these of the top-level columns, from the records that fall to a slice. */
  void start(InputSlice slice, List<Integer> columns) throws IOException;

  /**
   * Returns the next record's values, or null at the slice's end. Each is null, a byte array for
   * text and bytes, a Map for a struct or map, a List, a Boolean, a Number, or a value of
   * java.time.
   */
  @Nullable Object @Nullable [] next() throws IOException;

  /** Deals records out to slices in proportion, so that even one large row group is shared. */
  static long recordAt(long offset, long length, long records) {
    return offset >= length ? records : (long) ((double) offset / length * records);
  }
}

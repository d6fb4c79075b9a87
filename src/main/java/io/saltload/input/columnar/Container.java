package io.saltload.input.columnar;

import io.saltload.input.record.Shape;
import io.saltload.input.source.InputSlice;
import io.saltload.job.FrameRows;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An open file of one format, or some rows of a DataFrame. */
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
   * Returns the next record's values, as {@link FrameRows} has them, or null at the slice's end.
   */
  @Nullable Object @Nullable [] next() throws IOException;

  /** Deals records out to slices in proportion, so that even one large row group is shared. */
  static long recordAt(long offset, long length, long records) {
    return offset >= length ? records : (long) ((double) offset / length * records);
  }
}

package io.saltload.input.frame;

import io.saltload.input.record.Shape;
import io.saltload.job.FrameRows;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A DataFrame as the driver sees it. Its rows reach the tasks through their runner, and the values
 * are as in {@link FrameRows}.
 */
public interface Frame {
  List<Shape> shapes();

  /** Returns at least 1. */
  int partitions() throws IOException;

  /** Returns about how many bytes its rows would take as text. */
  long textBytes() throws IOException;

  /** Returns some of its first rows, which are none only if it has none. */
  List<@Nullable Object[]> firstRows() throws IOException;

  /** Returns about this many rows from all through it, with null in all but these columns. */
  List<@Nullable Object[]> sample(int rows, List<Integer> columns) throws IOException;
}

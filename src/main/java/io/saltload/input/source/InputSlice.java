package io.saltload.input.source;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Input;
import io.saltload.input.time.StepBack;
import java.util.HashMap;
import java.util.Map;

/** The records of one input that start from {@code start}, inclusive, to {@code end}, exclusive. */
public final class InputSlice {
  /** The slice's place in the load. With a line number, it orders records by path and position. */
  public final int index;

  public final Input input;

  /** The index of the input's source among the load's. */
  public final int source;

  public final long start;
  public final long end;

  /** Whether a record is known to start at {@code start}. If not, the next line is assumed to. */
  public final boolean first;

  /**
   * Where the clock goes back among its local times, once a pass over the whole file has shown
   * that.
   */
  public final Map<String, StepBack> stepsBack = new HashMap<>();

  public InputSlice(int index, Input input, int source, long start, long end, boolean first) {
    this.index = index;
    this.input = input;
    this.source = source;
    this.start = start;
    this.end = end;
    this.first = first;
  }

  /** Returns the input of a source that reads files. */
  public SourceFile file() {
    return (SourceFile) input;
  }

  public boolean isWhole() {
    return first && end == Long.MAX_VALUE;
  }

  /** Returns all records of an input as one slice. */
  public static InputSlice whole(Input input, InputHead head) {
    return new InputSlice(0, input, 0, head.bytes, Long.MAX_VALUE, true);
  }
}

package io.saltload.input.source;

import io.saltload.input.record.Input;
import io.saltload.internal.layout.ValueType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/**
 * How the records of one input are split, read, placed and kept when rejected. It is plain data
 * that travels to the tasks, and files that agree share one, so those made for each file need
 * {@code equals}.
 */
public interface RecordSource {
  /** Returns the names that every record has, or nothing if each has its own. */
  Optional<List<String>> names();

  /** Returns whether a reader can begin at any offset of this input. */
  boolean isSplittable(SourceOpener opener, Input input);

  /**
   * Returns the columns' types, if a schema states them. Such a file may lack a column that others
   * have.
   */
  default Optional<Map<String, ValueType>> types() {
    return Optional.empty();
  }

  /** Returns the hosts on which a slice is read fastest. */
  default String[] hostsOf(Configuration conf, InputSlice slice) throws IOException {
    Path path = slice.file().path();
    BlockLocation[] blocks = path.getFileSystem(conf).getFileBlockLocations(path, slice.start, 1);
    return blocks.length > 0 ? blocks[0].getHosts() : new String[0];
  }

  SliceReader open(SourceOpener opener, InputSlice slice) throws IOException;

  /** Opens about this many records from all through an input, if the source picks those itself. */
  default Optional<SliceReader> sample(SourceOpener opener, InputSlice whole, int records) {
    return Optional.empty();
  }

  /**
   * Returns whether its records stand in an order that means something, and is the same each time
   * that they are read.
   */
  default boolean hasOrder() {
    return true;
  }

  /** Begins a file for rejected records that loads with the same options once it is mended. */
  RejectFile keepRejects(SourceOpener opener, Input input, InputHead head, RejectFile.Folder folder)
      throws IOException;

  /** Returns where a record came from, for a message. Lines count from 1. */
  default String place(Input input, long line) {
    return input.shownName() + ":" + line;
  }

  /** Returns whether a space at the start of a value is more likely layout than data. */
  default boolean mayPadValues() {
    return false;
  }
}

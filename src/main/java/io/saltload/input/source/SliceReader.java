package io.saltload.input.source;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** Reads the records of one slice of an input, good and bad. */
public interface SliceReader extends Closeable {
  /** Moves to the next record. Returns false at the end of the slice. */
  boolean next() throws IOException;

  /** Returns the current record's fields, or throws why it has none. */
  Fields fields() throws BadRecordException;

  /** Returns the current record in the form in which it is kept if rejected. */
  byte[] raw();

  /**
   * Returns a sentence to follow the reason for rejecting the current record, if an option might
   * mend it.
   */
  default String hint() {
    return "";
  }

  /** Returns how the current record, though it was read, may have been meant otherwise. */
  default Optional<String> doubt() {
    return Optional.empty();
  }

  /** Returns the slice's lines above the current record; at the end, all its lines. */
  long linesBefore();

  int linesInRecord();

  /** Returns where the slice's first record started. */
  long firstOffset();

  /** Returns where the current record starts; at the end, where the next slice's first must. */
  long offset();

  InputSlice slice();
}

package io.saltload.input.text;

import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.Fields;
import io.saltload.input.source.Backslashes;
import java.nio.CharBuffer;

/** Cuts one framed and decoded record into fields. */
interface FieldParser {
  /** Where a record stands in its file. */
  enum Position {
    FIRST,
    MIDDLE,
    AFTER_BACKSLASH,
    NEAR_END
  }

  /**
   * Fills {@code fields}, or returns false if the record holds nothing, as a row of commas does.
   */
  boolean parse(CharBuffer record, int lines, Fields fields)
      throws BadRecordException, DamagedFileException;

  /**
   * Frames the next record and fills {@code fields}, if that needs no {@link #parse}. Returns
   * whether it did.
   */
  default boolean parseQuickly(RecordFramer framer, Fields fields) {
    return false;
  }

  /** Returns a sentence to follow a reject's reason, if an option might have made it load. */
  default String hint(String record, Fields fields, Position position) {
    return commentHint(record);
  }

  /** Returns a sentence that names --comment, or nothing if the line starts as no comment does. */
  static String commentHint(String line) {
    String mark = line.startsWith("//") ? "//" : "#";
    return line.startsWith(mark)
        ? ". If lines that start with " + mark + " are comments, pass --comment '" + mark + "'"
        : "";
  }

  default Backslashes backslashesIn(String record, Fields fields) {
    return Backslashes.NONE;
  }

  /** Hears of a comment, which may change how the records after it are meant. */
  default void passOver(String comment) throws DamagedFileException {}
}

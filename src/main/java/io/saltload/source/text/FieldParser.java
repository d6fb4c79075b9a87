package io.saltload.source.text;

import io.saltload.source.BadRecordException;
import io.saltload.source.Fields;
import java.nio.CharBuffer;

/** Cuts one framed and decoded record into fields. */
interface FieldParser {
  /**
   * Fills {@code fields}, or returns false if the record holds nothing, as a row of commas does.
   */
  boolean parse(CharBuffer record, Fields fields) throws BadRecordException;
}

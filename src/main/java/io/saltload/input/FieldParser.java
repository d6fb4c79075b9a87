package io.saltload.input;

import java.nio.CharBuffer;

/** Cuts one framed and decoded record into fields. */
interface FieldParser {
  /**
   * Fills {@code fields}, or returns false if the record holds nothing, as a row of commas does.
   */
  boolean parse(CharBuffer record, Fields fields) throws Reject;
}

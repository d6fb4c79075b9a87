package io.saltload.input.text;

import io.saltload.input.record.Fields;
import java.nio.CharBuffer;

/** Cuts one framed delimited record into values. */
interface FieldSplitter {
  /** Fills {@code fields} with however many the record has, up to one past the limit. */
  void split(CharBuffer record, Fields fields);
}

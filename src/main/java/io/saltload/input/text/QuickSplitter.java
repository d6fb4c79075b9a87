package io.saltload.input.text;

import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import java.util.Optional;

/**
 * Frames and splits an ordinary record in one pass over its bytes: one line with as many values as
 * the header, and no backslash, NUL or quote inside a value. It leaves any other to the parser.
 */
final class QuickSplitter {
  /** Set by the last record: whether it has bytes that need decoding. */
  boolean isAscii;

  private final byte delimiter;
  private final boolean quotes;
  private final int[] bounds;

  /** By byte: whether it ends a value without quotes, and one in them. */
  private final boolean[] endsBare = new boolean[256];

  private final boolean[] endsQuoted = new boolean[256];

  private QuickSplitter(Dialect dialect, int values) {
    delimiter = (byte) dialect.delimiter;
    quotes = dialect.quotes;
    bounds = new int[2 * values];
    "\"\\\r\n\0".chars().forEach(special -> endsQuoted[special] = true);
    System.arraycopy(endsQuoted, 0, endsBare, 0, endsBare.length);
    endsBare[delimiter] = true;
  }

  /** With escapes, quotes also tell a null from its text. */
  static Optional<QuickSplitter> of(Dialect dialect, int values) {
    return dialect.trims
            || dialect.delimiter >= 0x80
            || dialect.delimiter == '\\'
            || dialect.delimiter == 0
            || (dialect.quotes && dialect.escapes != Dialect.Escapes.NONE)
        ? Optional.empty()
        : Optional.of(new QuickSplitter(dialect, values));
  }

  /** Frames the record and fills the fields, or returns false. */
  boolean split(RecordFramer framer, Fields fields) {
    byte[] bytes = framer.buffer;
    // Room for a closing quote and a line break.
    int limit = Math.min(framer.filled - 2, framer.start + Limits.RECORD_BYTES);
    int at = framer.start;
    int seen = 0;
    for (int bound = 0; bound < bounds.length; at++) {
      boolean isQuoted = quotes && at < limit && bytes[at] == '"';
      boolean[] ends = isQuoted ? endsQuoted : endsBare;
      at += isQuoted ? 1 : 0;
      bounds[bound++] = at;
      for (; at < limit && !ends[bytes[at] & 0xFF]; at++) {
        seen |= bytes[at];
      }
      bounds[bound++] = at;
      if (at >= limit
          || (isQuoted && bytes[at++] != '"')
          || (bound < bounds.length && bytes[at] != delimiter)) {
        return false;
      }
    }
    int end = at - 1;
    int lineBreak = bytes[end] == '\n' ? 1 : bytes[end] == '\r' && bytes[end + 1] == '\n' ? 2 : 0;
    if (lineBreak == 0) {
      return false;
    }
    isAscii = seen >= 0;
    framer.framed(end - framer.start, lineBreak);
    fields.cut(bytes, framer.start, end - framer.start, bounds, bounds.length / 2);
    return true;
  }
}

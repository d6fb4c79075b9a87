package io.saltload.input.text;

import io.saltload.input.record.DamagedFileException;
import io.saltload.input.record.InputOptions;
import io.saltload.input.record.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/**
 * Finds where records end, in bytes. A CSV parser alone cannot say at which offset a record ended,
 * which splitting needs, nor hand back a bad record as it was, which the rejects folder needs.
 */
final class RecordFramer extends RecordBuffer {
  private static final int NEAR_END_BYTES = 1024;

  private Dialect dialect = Dialect.LINES;
  private byte[] delimiter = {};
  private int length;
  private int lengthWithBreak;
  private int lines;
  private boolean textAfterQuote;
  private boolean backslash;

  /** The position after the last escaped byte, which is no delimiter or padding. */
  private int escapedUntil;

  RecordFramer(InputStream in, long offset, int bufferBytes) {
    super(in, offset, bufferBytes);
  }

  void use(Dialect chosen, Charset charset) {
    dialect = chosen;
    delimiter = String.valueOf(chosen.delimiter).getBytes(charset);
  }

  /** Frames the record at the current offset, without moving on. Returns false at the end. */
  boolean frame() throws IOException {
    return frame(dialect);
  }

  /** Frames up to the next line break, whatever the quotes and escapes. */
  boolean frameLine() throws IOException {
    return frame(Dialect.LINES);
  }

  private boolean frame(Dialect rules) throws IOException {
    lines = 1;
    textAfterQuote = false;
    backslash = false;

    escapedUntil = 0;
    int at = 0;
    while (true) {
      at = nextSpecial(at, false);
      int b = byteAt(at);
      if (b == '"') {

        at = rules.quotes && !textAfterQuote && opensField(at) ? skipQuoted(at + 1) : at + 1;
      } else if (b == '\\') {
        at = afterBackslash(at, rules.escapes(false));
      } else if (b < 0 || isLineBreak(at)) {
        length = at;
        lengthWithBreak = b < 0 ? at : at + (b == '\r' && byteAt(at + 1) == '\n' ? 2 : 1);
        break;
      } else {
        at++;
      }
    }
    if (textAfterQuote && lines > 1) {
      // Such a quote was most likely closed by a later record's, and would swallow those between.
      throw new DamagedFileException(
          "a quote opens here and is not closed before "
              + (lines - 1)
              + " more line(s)"
              + quoteRemedy());
    }
    return lengthWithBreak > 0;
  }

  private boolean isLineBreak(int at) throws IOException {
    return byteAt(at) == '\n'
        || (byteAt(at) == '\r' && (dialect.endsLineAtLoneReturn() || byteAt(at + 1) == '\n'));
  }

  private int afterBackslash(int at, boolean escapes) throws IOException {
    backslash = true;
    int next = escapes ? byteAt(at + 1) : -1;
    if (next < 0) {
      return at + 1;
    }
    lines += next == '\n' ? 1 : 0;
    escapedUntil = at + 2;
    return escapedUntil;
  }

  private boolean opensField(int quote) throws IOException {
    int at = quote;
    while (at > escapedUntil && dialect.isPadding(byteAt(at - 1))) {
      at--;
    }
    return at == 0
        || (at - delimiter.length >= escapedUntil && matches(at - delimiter.length, delimiter));
  }

  /** Returns the position after the quote that closes a field. */
  private int skipQuoted(int from) throws IOException {
    int at = from;
    while (true) {
      at = nextSpecial(at, true);
      int b = byteAt(at);
      if (b < 0) {
        throw new DamagedFileException("a quote opens here and never closes" + quoteRemedy());
      }
      int next = byteAt(at + 1);
      if (b == '\\') {
        at = afterBackslash(at, dialect.escapes(true));
      } else if (b != '"') {
        lines += b == '\r' && next == '\n' ? 0 : 1;
        at++;
      } else if (next == '"') {
        at += 2;
      } else {
        int end = at + 1;
        while (dialect.isPadding(byteAt(end))) {
          end++;
        }
        textAfterQuote = byteAt(end) >= 0 && !isLineBreak(end) && !matches(end, delimiter);
        return at + 1;
      }
    }
  }

  private String quoteRemedy() {
    return "; close the quote, or pass --quotes off if quotes are plain text in this file"
        + (backslash && dialect.escapes == Dialect.Escapes.NONE
            ? ". " + InputOptions.BACKSLASH_HINT
            : "");
  }

  /** Returns the position of the next quote, backslash, line break or end of input. */
  private int nextSpecial(int from, boolean quoted) throws IOException {
    int at = from;
    while (true) {
      int i = start + at;
      while (i < filled && !isSpecial(buffer[i])) {
        i++;
      }
      at = i - start;
      if (at > Limits.RECORD_BYTES) {
        throw new DamagedFileException(
            "the record is over the limit of 8 MiB"
                + (quoted
                    ? " inside a quoted value" + quoteRemedy()
                    : "; check the file's format and line breaks"));
      }
      if (i < filled || !fill()) {
        return at;
      }
    }
  }

  private static boolean isSpecial(byte b) {
    return b <= '"' ? b == '"' || b == '\n' || b == '\r' : b == '\\';
  }

  /** Moves past the framed record. */
  void advance() {
    start += lengthWithBreak;
    lengthWithBreak = 0;
  }

  /** Returns the framed record without its line break; valid until the next call to frame. */
  ByteBuffer bytes() {
    return ByteBuffer.wrap(buffer, start, length);
  }

  int lines() {
    return lines;
  }

  boolean hasTextAfterQuote() {
    return textAfterQuote;
  }

  /** Takes a line that another has found to be a record with no backslash. */
  void framed(int bytes, int lineBreak) {
    lines = 1;
    textAfterQuote = false;
    backslash = false;
    length = bytes;
    lengthWithBreak = bytes + lineBreak;
  }

  boolean hasBackslash() {
    return backslash;
  }

  boolean endsInNul() {
    return length > 0 && buffer[start + length - 1] == 0;
  }

  /**
   * Returns whether the file ends in the record's last value, with nothing to show that this is
   * whole.
   */
  boolean endsOpen() {
    return length > 0 && length == lengthWithBreak && "\"}".indexOf(buffer[start + length - 1]) < 0;
  }

  boolean endsInBackslash() {
    return backslash && buffer[start + length - 1] == '\\';
  }

  boolean isComment(InputOptions options, Charset charset) throws IOException {
    return (options.comment != null && matches(0, options.comment.getBytes(charset)))
        || (dialect.hasDirectives && byteAt(0) == '#');
  }

  /** Returns whether the line here starts with a bracket or brace, after any spaces. */
  boolean mayOpenJson() throws IOException {
    int at = 0;
    while (byteAt(at) == ' ' || byteAt(at) == '\t') {
      at++;
    }
    return byteAt(at) == '[' || byteAt(at) == '{';
  }

  boolean isNearEnd() throws IOException {
    return byteAt(length + NEAR_END_BYTES) < 0;
  }

  /** Returns whether the record holds only spaces, or the end-of-file mark of DOS tools. */
  boolean isBlank() {
    for (int i = start; i < start + length; i++) {
      if (buffer[i] != ' ' && buffer[i] != '\t' && buffer[i] != 0x1A) {
        return false;
      }
    }
    return true;
  }
}

package io.saltload.source.text;

import io.saltload.source.DamagedFileException;
import io.saltload.source.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/**
 * Finds where records end, in bytes. A CSV parser alone cannot say at which offset a record ended,
 * which splitting needs, nor hand back a bad record as it was, which the rejects folder needs.
 */
final class RecordFramer implements Closeable {
  private static final String TOO_LONG = "the record is over the limit of 8 MiB";
  private static final String QUOTE_REMEDY =
      "; close the quote, or pass --quotes off if quotes are plain text in this file";

  private final InputStream in;
  private byte[] buffer;
  private int filled;
  private boolean ended;

  /** The stream offset of {@code buffer[0]}. */
  private long bufferOffset;

  private byte[] delimiter = {};
  private boolean quotes;
  private int start;
  private int length;
  private int lengthWithBreak;
  private int lines;
  private boolean textAfterQuote;

  RecordFramer(InputStream in, long offset, int bufferBytes) {
    this.in = in;
    this.bufferOffset = offset;
    this.buffer = new byte[bufferBytes];
  }

  void use(Dialect dialect, Charset charset) {
    delimiter = String.valueOf(dialect.delimiter).getBytes(charset);
    quotes = dialect.quotes;
  }

  /** Frames the record at the current offset, without moving on. Returns false at the end. */
  boolean frame() throws IOException {
    return frame(quotes);
  }

  /** Frames up to the next line break, whatever the quotes. */
  boolean frameLine() throws IOException {
    return frame(false);
  }

  private boolean frame(boolean honourQuotes) throws IOException {
    lines = 1;
    textAfterQuote = false;
    int at = 0;
    while (true) {
      at = nextSpecial(at, false);
      int b = byteAt(at);
      if (b != '"') {
        length = at;
        lengthWithBreak = b < 0 ? at : at + (b == '\r' && byteAt(at + 1) == '\n' ? 2 : 1);
        break;
      }
      boolean opensField = honourQuotes && (at == 0 || isDelimiter(at - delimiter.length));
      at = opensField && !textAfterQuote ? skipQuoted(at + 1) : at + 1;
    }
    if (textAfterQuote && lines > 1) {
      // Such a quote was most likely closed by a later record's, and would swallow those between.
      throw new DamagedFileException(
          "a quote opens here and is not closed before "
              + (lines - 1)
              + " more line(s)"
              + QUOTE_REMEDY);
    }
    return lengthWithBreak > 0;
  }

  /** Returns the position after the quote that closes a field. */
  private int skipQuoted(int from) throws IOException {
    int at = from;
    while (true) {
      at = nextSpecial(at, true);
      int b = byteAt(at++);
      if (b < 0) {
        throw new DamagedFileException("a quote opens here and never closes" + QUOTE_REMEDY);
      }
      int next = byteAt(at);
      if (b != '"') {
        lines += b == '\r' && next == '\n' ? 0 : 1;
      } else if (next == '"') {
        at++;
      } else {
        textAfterQuote = next >= 0 && next != '\n' && next != '\r' && !isDelimiter(at);
        return at;
      }
    }
  }

  /** Returns the position of the next quote, line break or end of input. */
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
            TOO_LONG
                + (quoted
                    ? " inside a quoted value" + QUOTE_REMEDY
                    : "; check the file's format and line breaks"));
      }
      if (i < filled || !fill()) {
        return at;
      }
    }
  }

  private static boolean isSpecial(byte b) {
    return b <= '"' && (b == '"' || b == '\n' || b == '\r');
  }

  private boolean isDelimiter(int at) throws IOException {
    return at >= 0 && matches(at, delimiter);
  }

  private boolean matches(int at, byte[] expected) throws IOException {
    for (int i = 0; i < expected.length; i++) {
      if (byteAt(at + i) != (expected[i] & 0xFF)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the byte at a position from the record's start, or -1 past the end of input. */
  private int byteAt(int at) throws IOException {
    while (start + at >= filled) {
      if (!fill()) {
        return -1;
      }
    }
    return buffer[start + at] & 0xFF;
  }

  private boolean fill() throws IOException {
    if (ended) {
      return false;
    }
    if (filled == buffer.length) {
      // The slack past the limit is for the line break and look-ahead.
      byte[] target =
          start > 0 ? buffer : new byte[Math.min(2 * buffer.length, Limits.RECORD_BYTES + 64)];
      System.arraycopy(buffer, start, target, 0, filled - start);
      buffer = target;
      bufferOffset += start;
      filled -= start;
      start = 0;
    }
    int count = in.read(buffer, filled, buffer.length - filled);
    ended = count < 0;
    filled += Math.max(count, 0);
    return !ended;
  }

  /** Moves past the framed record. */
  void advance() {
    start += lengthWithBreak;
    lengthWithBreak = 0;
  }

  /** Moves past these bytes if they come next. */
  boolean skip(byte[] prefix) throws IOException {
    boolean found = matches(0, prefix);
    start += found ? prefix.length : 0;
    return found;
  }

  /** Returns the stream offset at which the current record starts. */
  long offset() {
    return bufferOffset + start;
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

  /** Returns whether the record holds only spaces, or the end-of-file mark of DOS tools. */
  boolean isBlank() {
    for (int i = start; i < start + length; i++) {
      if (buffer[i] != ' ' && buffer[i] != '\t' && buffer[i] != 0x1A) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}

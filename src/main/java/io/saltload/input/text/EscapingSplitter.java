package io.saltload.input.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.input.record.Fields;
import io.saltload.input.record.Limits;
import java.io.ByteArrayOutputStream;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits the records that FastCSV cannot: with backslash escapes, or spaces before a quote. Other
 * parsers know one set of escapes, and not Spark's, PostgreSQL's and MySQL's.
 */
final class EscapingSplitter implements FieldSplitter {
  private static final Pattern BYTE_ESCAPE = Pattern.compile("[0-7]{1,3}|x\\p{XDigit}{1,2}");

  private final Dialect dialect;
  private final StringBuilder text = new StringBuilder();

  /** The value's bytes up to {@link #text}, once an escape has named a byte. */
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private CharBuffer record = CharBuffer.allocate(0);
  private int at;

  EscapingSplitter(Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  public void split(CharBuffer line, Fields fields) {
    fields.clear();
    record = line;
    for (at = 0; at <= record.limit() && fields.count() <= Limits.COLUMNS; at++) {
      text.setLength(0);
      bytes.reset();
      skipPadding();
      int start = at;
      boolean quoted = dialect.quotes && peek() == '"';
      int end = quoted ? readQuoted() : readBare();
      bytes.writeBytes(text.toString().getBytes(UTF_8));
      // These tools mark a null before they escape or quote, which is what tells it from the text.
      if (dialect.escapes == Dialect.Escapes.NONE) {
        fields.add(bytes.toByteArray());
      } else if (!quoted && fields.standsForNull(record.subSequence(start, end))) {
        fields.addNull();
      } else {
        fields.addExactly(bytes.toByteArray());
      }
    }
  }

  private int peek() {
    return at < record.limit() ? record.get(at) : -1;
  }

  private void skipPadding() {
    while (dialect.isPadding(peek())) {
      at++;
    }
  }

  private int readQuoted() {
    at++;
    while (peek() >= 0) {
      char c = record.get(at++);
      if (c == '\\' && dialect.escapes(true)) {
        unescape();
      } else if (c != '"') {
        text.append(c);
      } else if (peek() == '"') {
        text.append(record.get(at++));
      } else {
        break;
      }
    }
    skipPadding();
    return at;
  }

  /** Returns where the value ends, before any padding. */
  private int readBare() {
    int end = at;
    while (peek() >= 0 && peek() != dialect.delimiter) {
      char c = record.get(at++);
      if (c == '\\' && dialect.escapes(false)) {
        unescape();
      } else {
        text.append(c);
      }
      end = dialect.isPadding(c) ? end : at;
    }
    text.setLength(text.length() - (at - end));
    return end;
  }

  private void unescape() {
    int c = peek();
    if (c < 0 || (dialect.escapes == Dialect.Escapes.SPARK && c != '"' && c != '\\')) {
      text.append('\\');
      return;
    }
    boolean postgres = dialect.escapes == Dialect.Escapes.POSTGRES;
    Matcher number = postgres ? BYTE_ESCAPE.matcher(record).region(at, record.limit()) : null;
    if (number != null && number.lookingAt()) {
      bytes.writeBytes(text.toString().getBytes(UTF_8));
      text.setLength(0);
      bytes.write(Integer.parseInt(number.group().replace("x", ""), c == 'x' ? 16 : 8));
      at = number.end();
      return;
    }
    int named = (postgres ? "bnrtfv" : "bnrt0Z").indexOf(c);
    text.append(
        named < 0 ? (char) c : (postgres ? "\b\n\r\t\f\013" : "\b\n\r\t\000\032").charAt(named));
    at++;
  }
}

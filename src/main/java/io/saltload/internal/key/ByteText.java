package io.saltload.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.Printable;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Bytes as text that is safe on a terminal and parses back: what is not text becomes {@code \xNN}.
 */
public final class ByteText {
  private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");

  private ByteText() {}

  /** Returns the printed form of any bytes. {@link #parse} is its inverse. */
  public static String print(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    StringBuilder printed = new StringBuilder(bytes.length);
    while (in.hasRemaining()) {
      CoderResult result = decoder.decode(in, text.clear(), true);
      // Only a backslash that would parse as an escape needs one, so a\|b prints as it is.
      printed.append(Printable.tame(ESCAPE.matcher(text.flip()).replaceAll("\\\\x5Cx$1")));
      if (result.isError()) {
        Printable.escape(in.get(), printed);
      }
    }
    return printed.toString();
  }

  /** Returns the bytes of a printed form. */
  public static byte[] parse(String printed) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(printed);
    int done = 0;
    while (escape.find()) {
      bytes.writeBytes(printed.substring(done, escape.start()).getBytes(UTF_8));
      bytes.write(Integer.parseInt(escape.group(1), 16));
      done = escape.end();
    }
    bytes.writeBytes(printed.substring(done).getBytes(UTF_8));
    return bytes.toByteArray();
  }
}

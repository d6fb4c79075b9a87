package io.saltload.key;

import static java.nio.charset.StandardCharsets.UTF_8;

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
  private static final int LONGEST_QUOTE = 80;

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
      printed.append(tame(ESCAPE.matcher(text.flip()).replaceAll("\\\\x5Cx$1")));
      if (result.isError()) {
        escape(in.get(), printed);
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

  /** Returns the text with every character that could drive a terminal escaped. */
  public static String tame(String text) {
    return tame(text, "");
  }

  /** Like {@link #tame(String)}, but leaves the characters in {@code keep} as they are. */
  public static String tame(String text, String keep) {
    StringBuilder tamed = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (drivesTerminal(c) && keep.indexOf(c) < 0) {
        for (byte b : String.valueOf(c).getBytes(UTF_8)) {
          escape(b, tamed);
        }
      } else {
        tamed.append(c);
      }
    }
    return tamed.toString();
  }

  /** Returns the text tamed, shortened and in quotes, for a message. */
  public static String quote(String text) {
    boolean cut = text.codePointCount(0, text.length()) > LONGEST_QUOTE;
    return '"'
        + tame(cut ? text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE)) + "..." : text)
        + '"';
  }

  /**
   * Returns whether this is a control character, a line separator or a change of text direction.
   */
  public static boolean drivesTerminal(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }

  private static void escape(byte b, StringBuilder out) {
    out.append(String.format("\\x%02X", b));
  }
}

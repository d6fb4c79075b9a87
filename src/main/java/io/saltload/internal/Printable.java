package io.saltload.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Makes text safe to show on a terminal. */
public final class Printable {
  private static final int LONGEST_QUOTE = 80;

  private Printable() {}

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

  public static void escape(byte b, StringBuilder out) {
    out.append(String.format("\\x%02X", b));
  }

  /** Quotes a word, if a shell would not leave it as it is. */
  public static String forShell(String word) {
    return word.matches("[\\w./:=,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}

package io.saltload.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The id part of a row key, put together value by value. Reusable; not thread-safe. */
public final class RowId {
  private byte[] bytes = new byte[64];
  private int length;

  /** Creates an id with no value yet. */
  public RowId() {}

  /** Returns the id made of these values. */
  public static RowId of(List<String> values) {
    if (values.isEmpty()) {
      throw new IllegalArgumentException("an id needs at least one value");
    }
    RowId id = new RowId();
    for (String value : values) {
      byte[] utf8 = value.getBytes(UTF_8);
      id.add(utf8, 0, utf8.length);
    }
    return id;
  }

  /**
   * Returns a regular expression for an id as it stands in a key. An empty value stands for any.
   */
  public static String patternOf(List<String> values) {
    return values.stream()
        .map(
            value ->
                value.isEmpty()
                    ? "(?:[^|\\\\]++|\\\\.)++"
                    : Pattern.quote(of(List.of(value)).toString()))
        .collect(joining("\\|"));
  }

  /** Forgets all values. */
  public void clear() {
    length = 0;
  }

  /**
   * Appends the UTF-8 value from {@code start}, inclusive, to {@code end}, exclusive.
   *
   * @throws IllegalArgumentException if it is empty, too long or not UTF-8, or holds a control
   *     character
   */
  public void add(byte[] utf8, int start, int end) {
    if (start == end) {
      throw new IllegalArgumentException("an id value cannot be empty");
    }
    if (length + end - start > KeyLayout.MAX_KEY_BYTES) {
      throw new IllegalArgumentException("the key would be over the limit of 4 KiB");
    }
    int most = length + 1 + 2 * (end - start);
    if (most > bytes.length) {
      bytes = Arrays.copyOf(bytes, most);
    }
    if (length > 0) {
      bytes[length++] = '|';
    }
    boolean ascii = true;
    for (int i = start; i < end; i++) {
      byte b = utf8[i];
      ascii &= b >= 0;
      boolean c1Control = b == (byte) 0xC2 && i + 1 < end && utf8[i + 1] < (byte) 0xA0;
      if ((b >= 0 && b < ' ') || b == 0x7F || c1Control) {
        throw new IllegalArgumentException("an id value cannot hold a control character");
      }
      if (b == '\\' || b == '|') {
        bytes[length++] = '\\';
      }
      bytes[length++] = b;
    }
    if (!ascii) {
      byte[] reread = new String(utf8, start, end - start, UTF_8).getBytes(UTF_8);
      if (!Arrays.equals(reread, 0, reread.length, utf8, start, end)) {
        throw new IllegalArgumentException("an id value must be UTF-8 text");
      }
    }
  }

  int length() {
    return length;
  }

  void copyTo(byte[] key, int offset) {
    System.arraycopy(bytes, 0, key, offset, length);
  }

  /** Returns the id as it stands in a key. */
  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }

  /** Returns the values of the id that stands in a key from {@code start} to before {@code end}. */
  static List<String> valuesIn(byte[] key, int start, int end) {
    List<String> values = new ArrayList<>();
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    int at = start;
    while (at < end) {
      byte b = key[at++];
      if (b == '|') {
        values.add(value.toString(UTF_8));
        value.reset();
      } else {
        value.write(b == '\\' && at < end ? key[at++] : b);
      }
    }
    if (start < end) {
      values.add(value.toString(UTF_8));
    }
    return values;
  }
}

package io.saltload.input.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.internal.Append;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record's names and UTF-8 values. A parser fills the same object for every record. */
public final class Fields {

  private final byte @Nullable [] nullText;
  private List<String> names = List.of();
  private byte[] bytes = new byte[1024];
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] nulls = new boolean[16];

  private int count;
  private int used;
  private int open = -1;

  public Fields(@Nullable String nullText) {
    this.nullText = nullText == null ? null : nullText.getBytes(UTF_8);
  }

  public void clear() {

    count = 0;
    used = 0;
    open = -1;
  }

  public void name(List<String> newNames) {
    names = newNames;
  }

  public void add(char[] chars, int offset, int length) {
    reserve(length);
    int seen = 0;
    for (int i = 0; i < length; i++) {
      char c = chars[offset + i];
      seen |= c;
      bytes[used + i] = (byte) c;
    }
    int end = used + length;
    // ASCII is its own UTF-8, which spares most values a String and an array.
    if (seen >= 0x80) {
      byte[] utf8 = new String(chars, offset, length).getBytes(UTF_8);
      reserve(utf8.length);
      System.arraycopy(utf8, 0, bytes, used, utf8.length);
      end = used + utf8.length;
    }
    appendUnlessNull(end);
  }

  public void add(byte[] values, int offset, int length) {
    reserve(length);
    appendUnlessNull(Append.bytes(bytes, used, values, offset, length));
  }

  private void appendUnlessNull(int end) {
    boolean isNull =
        nullText != null && Arrays.equals(bytes, used, end, nullText, 0, nullText.length);
    append(isNull ? used : end, isNull);
  }

  /** Adds a value, or a null if there is none or it is the text that stands for one. */
  public void add(byte @Nullable [] value) {
    if (value == null || (nullText != null && Arrays.equals(value, nullText))) {
      addNull();
    } else {
      addExactly(value);
    }
  }

  /** Adds a value even if it equals the text that stands for null. */
  public void addExactly(byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, bytes, used, value.length);
    append(used + value.length, false);
  }

  /** Takes the values that lie in a line between each two of these positions. */
  public void cut(byte[] line, int offset, int length, int[] bounds, int values) {
    clear();
    reserve(length);
    System.arraycopy(line, offset, bytes, 0, length);
    for (int i = 0; i < values; i++) {
      used = bounds[2 * i] - offset;
      appendUnlessNull(bounds[2 * i + 1] - offset);
    }
    used = length;
  }

  /** Gives a field another value. */
  public void set(int field, byte[] value) {
    reserve(value.length);
    System.arraycopy(value, 0, bytes, used, value.length);
    starts[field] = used;
    used += value.length;
    ends[field] = used;
  }

  /** Notes that the file ends in the last value, which may thus have been cut short. */
  public void leaveLastOpen() {
    open = count - 1;
  }

  public boolean isOpen(int field) {
    return field == open;
  }

  public boolean standsForNull(CharSequence text) {
    return nullText != null
        && text.length() <= nullText.length
        && Arrays.equals(text.toString().getBytes(UTF_8), nullText);
  }

  public void addNull() {
    append(used, true);
  }

  private void append(int end, boolean isNull) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
      nulls = Arrays.copyOf(nulls, 2 * count);
    }
    starts[count] = used;
    ends[count] = end;
    nulls[count++] = isNull;
    used = end;
  }

  private void reserve(int more) {
    if (used + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(used + more, bytes.length + bytes.length / 2));
    }
  }

  /** Returns the names. Consecutive records with the same names return the same list. */
  public List<String> names() {
    return names;
  }

  public int count() {
    return count;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int[] starts() {
    return starts;
  }

  public int[] ends() {
    return ends;
  }

  /** Returns a value's length in bytes; 0 for a null. */
  public int length(int field) {
    return ends[field] - starts[field];
  }

  public boolean isNull(int field) {
    return nulls[field];
  }

  public byte[] copy(int field) {
    return Arrays.copyOfRange(bytes, starts[field], ends[field]);
  }

  public String text(int field) {
    return new String(bytes, starts[field], length(field), UTF_8);
  }

  /** Returns the named values joined, or nothing if the record lacks one. */
  public Optional<String> joined(List<String> wanted) {
    return Optional.ofNullable(Names.findAll(names, wanted)).map(this::joined);
  }

  /** Returns several values joined by a space, as a time in two columns is read. */
  public String joined(int[] fields) {
    String text = text(fields[0]).strip();
    for (int i = 1; i < fields.length; i++) {
      String part = text(fields[i]).strip();
      // A date whose time of day is missing must not pass for midnight.
      text += " " + (part.isEmpty() ? "(empty)" : part);
    }
    return text;
  }

  public boolean isBlank() {
    for (int i = 0; i < used; i++) {
      if (bytes[i] != ' ') {
        return false;
      }
    }
    return IntStream.range(0, count).noneMatch(this::isNull)
        || (nullText != null && nullText.length == 0);
  }
}

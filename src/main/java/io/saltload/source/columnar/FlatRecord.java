package io.saltload.source.columnar;

import io.saltload.source.NamedValues;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a record's top-level values, and flattens them to names and text. */
final class FlatRecord {
  private final ValueText text = new ValueText();
  private final NamedValues flat;
  private final String[] names;

  FlatRecord(List<String> names, NamedValues flat) {
    this.names = names.toArray(String[]::new);
    this.flat = flat;
  }

  /**
   * Takes null, a byte array for text and bytes, a Map for a struct or map, a List, a Boolean, a
   * Number, or a value of java.time.
   */
  void add(int column, @Nullable Object value) {
    flatten(names[column], value);
  }

  /** Takes a value that is text already, with the instant that it spells, if any. */
  void addText(int column, byte[] bytes, int start, int end, @Nullable Instant instant) {
    flat.add(names[column], bytes, start, end, instant);
  }

  private void flatten(String name, @Nullable Object value) {
    if (value == null) {
      flat.add(name, null);
    } else if (value instanceof Map) {
      ((Map<?, ?>) value)
          .forEach((member, inner) -> flatten(name + "." + text.string(member).strip(), inner));
    } else {
      byte[] bytes = text.of(value);
      flat.add(name, bytes, 0, bytes.length, value instanceof Instant ? (Instant) value : null);
    }
  }
}

package io.saltload.input.columnar;

import io.saltload.input.NamedValues;
import io.saltload.input.TextColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a record's top-level values, and flattens them to names and text. */
final class FlatRecord {
  private final ValueText text = new ValueText();
  private final NamedValues flat;
  private final List<String> names;

  FlatRecord(List<String> names, NamedValues flat) {
    this.names = new ArrayList<>(names);
    this.flat = flat;
    flat.name(names);
  }

  /**
   * Takes null, a byte array for text and bytes, a Map for a struct or map, a List, a Boolean, a
   * Number, or a value of java.time.
   */
  void add(int column, @Nullable Object value) {
    flatten(names.get(column), value);
  }

  /** Takes the next value of a column that is text already. */
  void addNext(int column, TextColumn values) {
    flat.addNext(names.get(column), values);
  }

  /** Takes a whole record, where every column is text already. */
  void fill(TextColumn[] columns) {
    flat.fill(columns);
  }

  private void flatten(String name, @Nullable Object value) {
    if (value == null) {
      flat.add(name, null);
    } else if (value instanceof Map) {
      ((Map<?, ?>) value)
          .forEach((member, inner) -> flatten(name + "." + text.string(member).strip(), inner));
    } else if (value instanceof Instant) {
      flat.add(name, text.of(value), (Instant) value);
    } else {
      flat.add(name, text.of(value));
    }
  }
}

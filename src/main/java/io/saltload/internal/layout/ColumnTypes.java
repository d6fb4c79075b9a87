package io.saltload.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.saltload.SaltloadException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The types of a table's columns, by qualifier in any family and letter case. Immutable. */
public final class ColumnTypes {
  /** Every column holds text. */
  public static final ColumnTypes NONE = new ColumnTypes(new TreeMap<>());

  private final NavigableMap<String, ValueType> types;

  private ColumnTypes(NavigableMap<String, ValueType> types) {
    this.types = types;
  }

  /** Parses what {@link #toString} gives. */
  public static ColumnTypes parse(String stored) {
    Map<String, ValueType> types = new HashMap<>();
    for (String item : stored.isEmpty() ? new String[0] : stored.split(",", -1)) {
      String[] parts = item.split("=", 2);
      types.put(
          URLDecoder.decode(parts[0], UTF_8),
          Arrays.stream(ValueType.values())
              .filter(type -> type.word().equals(parts[1]))
              .findFirst()
              .orElseThrow(
                  () ->
                      SaltloadException.badOptions(
                          "A column has the type %s, which this release does not know; upgrade"
                              + " Saltload",
                          parts[1])));
    }
    return NONE.with(types);
  }

  /** Returns these types with some changed. */
  public ColumnTypes with(Map<String, ValueType> changes) {
    TreeMap<String, ValueType> changed = new TreeMap<>(types);
    changes.forEach((name, type) -> changed.put(name.toLowerCase(Locale.ROOT), type));
    changed.values().removeIf(type -> type == ValueType.STRING);
    return new ColumnTypes(changed);
  }

  /** Returns a column's type. */
  public ValueType of(String qualifier) {
    return types.getOrDefault(qualifier.toLowerCase(Locale.ROOT), ValueType.STRING);
  }

  /** Returns the columns that do not hold text, in lower case. */
  public Map<String, ValueType> typed() {
    return Collections.unmodifiableMap(types);
  }

  /** Returns the stored form of a column's text, or null if the text is blank. */
  static byte @Nullable [] encode(
      Column column, ValueType type, CellFormat.Values values, int index) {
    String text =
        new String(
                values.bytes(), values.start(index), values.end(index) - values.start(index), UTF_8)
            .strip();
    return text.isEmpty() ? null : type.require(column.qualifier(), text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnTypes && types.equals(((ColumnTypes) other).types);
  }

  @Override
  public int hashCode() {
    return types.hashCode();
  }

  @Override
  public String toString() {
    return types.entrySet().stream()
        .map(entry -> URLEncoder.encode(entry.getKey(), UTF_8) + "=" + entry.getValue().word())
        .collect(joining(","));
  }
}

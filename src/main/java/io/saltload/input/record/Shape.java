package io.saltload.input.record;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.layout.ValueType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a schema says of one column. */
public final class Shape {
  public final String name;

  /** The type of a single value; null for a struct or a map, which flatten. */
  private final @Nullable ValueType type;

  private final List<Shape> members;

  private Shape(String name, @Nullable ValueType type, List<Shape> members) {
    this.name = name.strip();
    this.type = type;
    this.members = members;
  }

  public static Shape single(String name, ValueType type) {
    return new Shape(name, type, List.of());
  }

  public static Shape nested(String name, List<Shape> members) {
    return new Shape(name, null, members);
  }

  /**
   * Returns the names that every record has, or null if a column flattens into those of its own
   * members.
   */
  public static @Nullable List<String> flatNamesOf(List<Shape> columns) {
    return columns.stream().allMatch(shape -> shape.type != null)
        ? columns.stream().map(shape -> shape.name).collect(toList())
        : null;
  }

  /** Returns the type of each single value, by its flat name. */
  public static Map<String, ValueType> typesOf(List<Shape> columns) {
    Map<String, ValueType> types = new TreeMap<>();
    columns.forEach(shape -> shape.addTypes("", types));
    return types;
  }

  private void addTypes(String prefix, Map<String, ValueType> types) {
    if (type != null) {
      types.put(prefix + name, type);
    }
    members.forEach(member -> member.addTypes(prefix + name + ".", types));
  }
}

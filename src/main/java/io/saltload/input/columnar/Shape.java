package io.saltload.input.columnar;

import io.saltload.internal.layout.ValueType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a schema says of one column. */
final class Shape {
  final String name;

  /** The type of a single value; null for a struct or a map, which flatten. */
  final @Nullable ValueType type;

  final List<Shape> members;

  private Shape(String name, @Nullable ValueType type, List<Shape> members) {
    this.name = name.strip();
    this.type = type;
    this.members = members;
  }

  static Shape single(String name, ValueType type) {
    return new Shape(name, type, List.of());
  }

  static Shape nested(String name, List<Shape> members) {
    return new Shape(name, null, members);
  }

  void addTypes(String prefix, Map<String, ValueType> types) {
    if (type != null) {
      types.put(prefix + name, type);
    }
    members.forEach(member -> member.addTypes(prefix + name + ".", types));
  }
}

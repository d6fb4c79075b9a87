package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.record.Shape;
import io.saltload.internal.layout.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Gathers the values of one Parquet group: a record, struct, list or map. */
final class ParquetValues extends GroupConverter {
  final @Nullable Object[] values;

  private final GroupType type;
  private final Converter[] converters;
  private final List<List<@Nullable Object>> repeats = new ArrayList<>();
  private final @Nullable Consumer<@Nullable Object> parent;

  ParquetValues(GroupType record, OldCalendar oldCalendar) {
    this(record, oldCalendar, null);
  }

  private ParquetValues(
      GroupType type, OldCalendar oldCalendar, @Nullable Consumer<@Nullable Object> parent) {
    this.type = type;
    this.parent = parent;
    values = new Object[type.getFieldCount()];
    converters = new Converter[values.length];
    for (int i = 0; i < values.length; i++) {
      int index = i;
      Type field = type.getType(i);
      Consumer<@Nullable Object> sink = value -> values[index] = value;
      if (field.isRepetition(Type.Repetition.REPEATED)) {
        List<@Nullable Object> items = new ArrayList<>();
        repeats.add(items);
        sink = items::add;
      }
      converters[i] =
          field.isPrimitive()
              ? new ParquetScalars(field.asPrimitiveType(), oldCalendar, sink)
              : new ParquetValues(field.asGroupType(), oldCalendar, sink);
    }
  }

  static Shape shapeOf(Type field) {
    if (field.isRepetition(Type.Repetition.REPEATED) || isList(field)) {
      return Shape.single(field.getName(), ValueType.STRING);
    }
    if (field.isPrimitive()) {
      return Shape.single(field.getName(), ParquetScalars.typeOf(field.asPrimitiveType()));
    }
    return Shape.nested(
        field.getName(),
        isMap(field)
            ? List.of()
            : field.asGroupType().getFields().stream()
                .map(ParquetValues::shapeOf)
                .collect(toList()));
  }

  private static boolean isList(Type type) {
    return type.getLogicalTypeAnnotation()
        instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation;
  }

  /** Old writers put the mark of a map's entries on the map itself. */
  private static boolean isMap(Type type) {
    return type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
        || (type.getLogicalTypeAnnotation()
                instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation
            && !type.isRepetition(Type.Repetition.REPEATED));
  }

  @Override
  public Converter getConverter(int field) {
    return converters[field];
  }

  @Override
  public void start() {
    Arrays.fill(values, null);
  }

  @Override
  public void end() {
    for (int i = 0, next = 0; next < repeats.size(); i++) {
      if (type.getType(i).isRepetition(Type.Repetition.REPEATED)) {
        values[i] = new ArrayList<>(repeats.get(next));
        repeats.get(next++).clear();
      }
    }
    if (parent != null) {
      parent.accept(isList(type) ? list() : isMap(type) ? map() : struct());
    }
  }

  /** Parquet's rules for older lists tell whether the repeated group is an element or wraps one. */
  private List<?> list() {
    List<?> items = (List<?>) requireNonNull(values[0]);
    Type repeated = type.getType(0);
    boolean wraps =
        !repeated.isPrimitive()
            && repeated.asGroupType().getFieldCount() == 1
            && !repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
            && !repeated.getName().equals("array")
            && !repeated.getName().equals(type.getName() + "_tuple");
    return wraps
        ? items.stream()
            .map(item -> ((Map<?, ?>) item).values().iterator().next())
            .collect(toList())
        : items;
  }

  private Map<Object, @Nullable Object> map() {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Object entry : (List<?>) requireNonNull(values[0])) {
      Iterator<?> parts = ((Map<?, ?>) entry).values().iterator();
      map.put(
          Objects.requireNonNullElse(parts.next(), "null"), parts.hasNext() ? parts.next() : null);
    }
    return map;
  }

  private Map<String, @Nullable Object> struct() {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      struct.put(type.getFieldName(i), values[i]);
    }
    return struct;
  }
}

package io.saltload.write.load.plan;

import static java.util.stream.Collectors.toList;

import io.saltload.SaltloadException;
import io.saltload.build.rows.RowOptions;
import io.saltload.input.InputHeads;
import io.saltload.input.record.OwnColumns;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.ColumnTypes;
import io.saltload.internal.layout.ValueType;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Works out the types that --types schema gives a table's columns. */
final class SchemaTypes {
  private SchemaTypes() {}

  /**
   * Returns the types in the input's schemas, by the qualifiers that their columns are stored
   * under.
   */
  static Map<String, ValueType> ofSchemas(InputHeads heads, RowOptions rows, ColumnTypes current) {
    Map<String, ValueType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<Map<String, ValueType>> schemas =
        heads.sources().stream()
            .flatMap(source -> source.types().stream())
            .map(SchemaTypes::byQualifier)
            .collect(toList());
    // A folder of rejects loads with the same options, and has no schema.
    if (schemas.isEmpty()
        && heads.sources().stream().anyMatch(source -> source.names().isPresent())) {
      throw SaltloadException.badOptions(
          "--types schema needs Parquet, ORC or Avro; for text, name the types, as in --types"
              + " temp=double");
    }
    schemas.forEach(
        schema ->
            schema.forEach(
                (name, type) ->
                    rows.qualifiersOf(name)
                        .forEach(
                            qualifier ->
                                types.merge(
                                    qualifier,
                                    type,
                                    (one, other) ->
                                        wider(one, other)
                                            .orElseThrow(
                                                () ->
                                                    SaltloadException.badOptions(
                                                        "The column %s is %s in one file and %s in"
                                                            + " another; name its type with --types"
                                                            + " instead of schema",
                                                        Printable.quote(name),
                                                        one.word(),
                                                        other.word()))))));
    types.replaceAll(
        (name, type) ->
            wider(type, current.of(name)).filter(current.of(name)::equals).orElse(type));
    types.values().removeIf(type -> type == ValueType.STRING);
    return types;
  }

  /** An export may have two fields for one column, of which the second is only its text. */
  private static Map<String, ValueType> byQualifier(Map<String, ValueType> schema) {
    return !OwnColumns.marks(schema.keySet())
        ? schema
        : schema.entrySet().stream()
            .filter(field -> field.getValue() != ValueType.STRING)
            .collect(
                Collectors.toMap(
                    field -> OwnColumns.qualifierOf(field.getKey()),
                    Map.Entry::getValue,
                    (first, second) -> first));
  }

  private static Optional<ValueType> wider(ValueType one, ValueType other) {
    Set<ValueType> both = EnumSet.of(one, other);
    return one == other
        ? Optional.of(one)
        : both.equals(Set.of(ValueType.INT, ValueType.LONG))
            ? Optional.of(ValueType.LONG)
            : both.equals(Set.of(ValueType.FLOAT, ValueType.DOUBLE))
                ? Optional.of(ValueType.DOUBLE)
                : Optional.empty();
  }
}

package io.saltload.export;

import static java.util.stream.Collectors.toList;

import io.saltload.input.record.OwnColumns;
import io.saltload.input.table.RowRecords;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** The schema of an export's Parquet files, and the field that fills each column. */
final class ParquetColumns {
  /** Spark's limit. A column that needs more digits is written as text. */
  static final int DECIMAL_DIGITS = 38;

  private static final Map<ValueType, PrimitiveTypeName> PRIMITIVES =
      Map.of(
          ValueType.BOOLEAN, PrimitiveTypeName.BOOLEAN,
          ValueType.INT, PrimitiveTypeName.INT32,
          ValueType.LONG, PrimitiveTypeName.INT64,
          ValueType.FLOAT, PrimitiveTypeName.FLOAT,
          ValueType.DOUBLE, PrimitiveTypeName.DOUBLE);

  final List<PrimitiveType> types = new ArrayList<>();
  final List<String> fields = new ArrayList<>();
  final Survey survey;

  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  ParquetColumns(ExportSpec spec, Survey survey) {
    this.survey = survey;
    add(
        OwnColumns.TIME,
        Types.optional(PrimitiveTypeName.INT64)
            .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MILLIS))
            .named(OwnColumns.TIME));
    Set<String> names = new LinkedHashSet<>(new RowRecords(spec.family, spec.idColumns).idNames());
    names.addAll(survey.columns.keySet());
    names.removeAll(OwnColumns.ALL);
    names.forEach(field -> addColumn(spec, field));
    // Other columns or names than the record's would give a load another hash.
    if (spec.idColumns.isEmpty()
        && (survey.columns.containsKey(OwnColumns.ID)
            || !types.stream().map(PrimitiveType::getName).collect(toList()).equals(fields))) {
      add(OwnColumns.ID, text(OwnColumns.ID));
    }
  }

  private void addColumn(ExportSpec spec, String field) {
    Survey.Needs needs = survey.of(field);
    Column column = OwnColumns.columnOf(field, spec.family);
    // Spark refuses two names that differ only in case.
    String name = taken.contains(field) ? OwnColumns.spelledOut(column, spec.family) : field;
    // The stand-in for an id's cell also holds the id's text, in the rows where the two agree.
    ValueType type =
        needs.text || field.startsWith(OwnColumns.CELL)
            ? ValueType.STRING
            : spec.types.of(OwnColumns.qualifierOf(field));
    if (PRIMITIVES.containsKey(type)) {
      add(field, Types.optional(PRIMITIVES.get(type)).named(name));
    } else if (type == ValueType.DECIMAL && needs.wholeDigits + needs.mostScale <= DECIMAL_DIGITS) {
      add(
          field,
          Types.optional(PrimitiveTypeName.BINARY)
              .as(LogicalTypeAnnotation.decimalType(needs.mostScale, DECIMAL_DIGITS))
              .named(name));
      if (needs.leastScale < needs.mostScale) {
        // A column has one scale, so the text goes beside it, and a load takes that.
        String exact = name.contains(":") ? OwnColumns.spelledOut(column, spec.family) : ":" + name;
        add(field, text(exact));
      }
    } else {
      add(field, needs.bytes ? Types.optional(PrimitiveTypeName.BINARY).named(name) : text(name));
    }
  }

  private static PrimitiveType text(String name) {
    return Types.optional(PrimitiveTypeName.BINARY)
        .as(LogicalTypeAnnotation.stringType())
        .named(name);
  }

  private void add(String field, PrimitiveType type) {
    fields.add(field);
    types.add(type);
    taken.add(type.getName());
  }

  MessageType schema() {
    return new MessageType("saltload", List.<Type>copyOf(types));
  }
}

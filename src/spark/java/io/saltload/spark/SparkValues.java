package io.saltload.spark;

import static io.saltload.SaltloadException.badOptions;
import static java.util.stream.Collectors.toList;

import io.saltload.input.record.Shape;
import io.saltload.internal.Printable;
import io.saltload.internal.layout.ValueType;
import io.saltload.job.FrameRows;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/**
 * Gives Spark's types and values as Parquet's reader gives those of the files that Spark writes. No
 * time zone comes into it.
 */
final class SparkValues {
  private static final Map<DataType, ValueType> TYPES =
      Map.of(
          DataTypes.BooleanType,
          ValueType.BOOLEAN,
          DataTypes.ByteType,
          ValueType.INT,
          DataTypes.ShortType,
          ValueType.INT,
          DataTypes.IntegerType,
          ValueType.INT,
          DataTypes.LongType,
          ValueType.LONG,
          DataTypes.FloatType,
          ValueType.FLOAT,
          DataTypes.DoubleType,
          ValueType.DOUBLE);

  private SparkValues() {}

  /** Of two fields with one name, one would be lost. Spark refuses them in Parquet too. */
  static void requireDistinctNames(DataType type) {
    if (type instanceof StructType) {
      Set<String> names = new HashSet<>();
      for (StructField field : ((StructType) type).fields()) {
        if (!names.add(field.name())) {
          throw badOptions(
              "The DataFrame has two fields named %s; rename one", Printable.quote(field.name()));
        }
        requireDistinctNames(field.dataType());
      }
    } else if (type instanceof ArrayType) {
      requireDistinctNames(((ArrayType) type).elementType());
    } else if (type instanceof MapType) {
      requireDistinctNames(((MapType) type).keyType());
      requireDistinctNames(((MapType) type).valueType());
    }
  }

  static List<Shape> shapesOf(StructType struct) {
    return Arrays.stream(struct.fields())
        .map(field -> shapeOf(field.name(), field.dataType()))
        .collect(toList());
  }

  private static Shape shapeOf(String name, DataType type) {
    if (type instanceof UserDefinedType) {
      return shapeOf(name, ((UserDefinedType<?>) type).sqlType());
    }
    if (type instanceof StructType) {
      return Shape.nested(name, shapesOf((StructType) type));
    }
    return type instanceof MapType
        ? Shape.nested(name, List.of())
        : Shape.single(
            name,
            type instanceof DecimalType
                ? ValueType.DECIMAL
                : TYPES.getOrDefault(type, ValueType.STRING));
  }

  static FrameRows rowsOf(Iterator<InternalRow> rows, StructType schema) {
    DataType[] types =
        Arrays.stream(schema.fields()).map(StructField::dataType).toArray(DataType[]::new);
    return new FrameRows() {
      private InternalRow row = InternalRow.empty();

      @Override
      public boolean next() {
        boolean more = rows.hasNext();
        row = more ? rows.next() : row;
        return more;
      }

      @Override
      public @Nullable Object get(int column) {
        return valueIn(row, column, types[column]);
      }
    };
  }

  private static @Nullable Object valueIn(SpecializedGetters row, int at, DataType type) {
    if (row.isNullAt(at)) {
      return null;
    }
    if (type instanceof StringType) {
      return row.getUTF8String(at).getBytes();
    }
    if (type instanceof DoubleType) {
      return row.getDouble(at);
    }
    if (type instanceof TimestampType) {
      return DateTimeUtils.microsToInstant(row.getLong(at));
    }
    if (type instanceof TimestampNTZType) {
      return DateTimeUtils.microsToLocalDateTime(row.getLong(at));
    }
    if (type instanceof DateType) {
      return LocalDate.ofEpochDay(row.getInt(at));
    }
    if (type instanceof UserDefinedType) {
      return valueIn(row, at, ((UserDefinedType<?>) type).sqlType());
    }
    Object value = row.get(at, type);
    if (value instanceof Decimal) {
      return ((Decimal) value)
          .toJavaBigDecimal()
          .setScale(((DecimalType) type).scale(), RoundingMode.HALF_UP);
    }
    if (value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
      return value;
    }
    return nested(value, type);
  }

  private static Object nested(Object value, DataType type) {
    if (type instanceof ArrayType) {
      ArrayData items = (ArrayData) value;
      return IntStream.range(0, items.numElements())
          .mapToObj(i -> valueIn(items, i, ((ArrayType) type).elementType()))
          .collect(toList());
    }
    Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
    if (type instanceof MapType) {
      MapData map = (MapData) value;
      for (int i = 0; i < map.numElements(); i++) {
        members.put(
            valueIn(map.keyArray(), i, ((MapType) type).keyType()),
            valueIn(map.valueArray(), i, ((MapType) type).valueType()));
      }
    } else {
      StructField[] fields = ((StructType) type).fields();
      for (int i = 0; i < fields.length; i++) {
        members.put(fields[i].name(), valueIn((InternalRow) value, i, fields[i].dataType()));
      }
    }
    return members;
  }
}

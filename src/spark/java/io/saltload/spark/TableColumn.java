package io.saltload.spark;

import static io.saltload.SaltloadException.badData;
import static io.saltload.SaltloadException.badOptions;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.SaltloadException;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.table.RowRecords;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.Printable;
import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.ValueType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One column of a read: where in a row it is, and the type that Spark gets it in. */
final class TableColumn implements Serializable {
  private static final long serialVersionUID = 1;

  enum Place {
    TIME,
    ID,
    HASH,
    KEY,
    CELL
  }

  static final Map<ValueType, DataType> TYPES =
      Map.of(
          ValueType.STRING,
          DataTypes.StringType,
          ValueType.BOOLEAN,
          DataTypes.BooleanType,
          ValueType.INT,
          DataTypes.IntegerType,
          ValueType.LONG,
          DataTypes.LongType,
          ValueType.FLOAT,
          DataTypes.FloatType,
          ValueType.DOUBLE,
          DataTypes.DoubleType);

  final String name;
  final Place place;

  /** For an id: its place among the table's id columns. */
  final int idIndex;

  final @Nullable Column cell;
  final DataType type;

  private TableColumn(String name, Place place, int idIndex, @Nullable Column cell, DataType type) {
    this.name = name;
    this.place = place;
    this.idIndex = idIndex;
    this.cell = cell;
    this.type = type;
  }

  static TableColumn time() {
    return new TableColumn(OwnColumns.TIME, Place.TIME, -1, null, DataTypes.TimestampType);
  }

  static TableColumn key() {
    return new TableColumn(OwnColumns.KEY, Place.KEY, -1, null, DataTypes.StringType);
  }

  static TableColumn hash() {
    return new TableColumn(OwnColumns.ID, Place.HASH, -1, null, DataTypes.StringType);
  }

  static TableColumn id(String name, int index, DataType type) {
    return new TableColumn(name, Place.ID, index, null, type);
  }

  static TableColumn cell(String name, Column cell, DataType type) {
    return new TableColumn(name, Place.CELL, -1, cell, type);
  }

  /** Returns this column as a schema states it. */
  TableColumn as(StructField field) {
    DataType wanted = field.dataType();
    boolean fits =
        wanted.equals(type)
            || (place != Place.TIME
                && (wanted instanceof StringType || wanted instanceof BinaryType))
            || (place == Place.ID && (wanted instanceof IntegerType || wanted instanceof LongType))
            || (place == Place.CELL
                && (wanted instanceof DecimalType || TYPES.containsValue(wanted)));
    if (!fits) {
      throw badOptions(
          "Cannot read the column %s as %s; read it as %s, and cast that",
          Printable.quote(field.name()), wanted.simpleString(), type.simpleString());
    }
    return new TableColumn(field.name(), place, idIndex, cell, wanted);
  }

  /**
   * Returns its value as Spark holds it. One that the type cannot hold is an error, and never null
   * or rounded.
   */
  @Nullable Object valueIn(DecodedRow row) {
    if (place == Place.TIME) {
      return row.time().map(DateTimeUtils::instantToMicros).orElse(null);
    }
    byte[] bytes = bytesIn(row);
    if (bytes == null || type instanceof BinaryType) {
      return bytes;
    }
    if (type instanceof StringType) {
      if (!JsonBytes.isText(bytes)) {
        throw misfit(row, bytes, "binary");
      }
      return UTF8String.fromBytes(bytes);
    }
    String text = new String(bytes, UTF_8);
    try {
      Object value = text.isBlank() ? null : parse(text.strip());
      // 007 is another id than 7, and a filter for 7 would not read it.
      if (place != Place.ID || String.valueOf(value).equals(text)) {
        return value;
      }
    } catch (IllegalArgumentException | ArithmeticException unfit) {
      // Refused below.
    }
    throw misfit(row, bytes, "string");
  }

  private SaltloadException misfit(DecodedRow row, byte[] value, String otherType) {
    return badData(
        "Cannot read %s in the column %s of the row %s as %s; give the read a schema with another"
            + " type for it, such as %s",
        Printable.quote(ByteText.print(value)),
        Printable.quote(name),
        row.key(),
        type.simpleString(),
        otherType);
  }

  private byte @Nullable [] bytesIn(DecodedRow row) {
    switch (place) {
      case ID:
        List<String> id = row.id();
        return idIndex < id.size() ? id.get(idIndex).getBytes(UTF_8) : null;
      case HASH:
        return RowRecords.hashOf(row);
      case KEY:
        return type instanceof BinaryType ? row.keyBytes() : row.key().getBytes(UTF_8);
      default:
        return row.columns().get(cell);
    }
  }

  private Object parse(String text) {
    if (type instanceof DecimalType) {
      DecimalType digits = (DecimalType) type;
      BigDecimal exact =
          Bytes.toBigDecimal(ValueType.DECIMAL.require(name, text))
              .setScale(digits.scale(), RoundingMode.UNNECESSARY);
      if (exact.precision() > digits.precision()) {
        throw new ArithmeticException();
      }
      return Decimal.apply(exact, digits.precision(), digits.scale());
    }
    if (type instanceof BooleanType) {
      return Bytes.toBoolean(ValueType.BOOLEAN.require(name, text));
    }
    if (type instanceof IntegerType) {
      return Bytes.toInt(ValueType.INT.require(name, text));
    }
    if (type instanceof LongType) {
      return Bytes.toLong(ValueType.LONG.require(name, text));
    }
    if (type instanceof FloatType) {
      return Bytes.toFloat(ValueType.FLOAT.require(name, text));
    }
    return Bytes.toDouble(ValueType.DOUBLE.require(name, text));
  }
}

package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;

import io.saltload.internal.layout.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveStringifier;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Gives a Parquet column's stored values their logical types. */
final class ParquetScalars extends PrimitiveConverter {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  private final PrimitiveTypeName stored;
  private final @Nullable LogicalTypeAnnotation logical;
  private final PrimitiveStringifier printer;
  private final @Nullable ChronoUnit timestampUnit;
  private final OldCalendar oldCalendar;
  private final Consumer<@Nullable Object> sink;

  ParquetScalars(PrimitiveType type, OldCalendar oldCalendar, Consumer<@Nullable Object> sink) {
    this.sink = sink;
    stored = type.getPrimitiveTypeName();
    logical = type.getLogicalTypeAnnotation();
    timestampUnit =
        logical instanceof TimestampLogicalTypeAnnotation
            ? ChronoUnit.valueOf(((TimestampLogicalTypeAnnotation) logical).getUnit().name())
            : null;
    this.oldCalendar = oldCalendar;
    printer = type.stringifier();
  }

  static ValueType typeOf(PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (logical instanceof IntLogicalTypeAnnotation) {
      IntLogicalTypeAnnotation whole = (IntLogicalTypeAnnotation) logical;
      int bits = whole.getBitWidth() + (whole.isSigned() ? 0 : 1);
      return bits <= Integer.SIZE
          ? ValueType.INT
          : bits <= Long.SIZE ? ValueType.LONG : ValueType.DECIMAL;
    }
    if (logical != null) {
      return logical instanceof DecimalLogicalTypeAnnotation
          ? ValueType.DECIMAL
          : logical instanceof Float16LogicalTypeAnnotation ? ValueType.FLOAT : ValueType.STRING;
    }
    return Map.of(
            PrimitiveTypeName.BOOLEAN,
            ValueType.BOOLEAN,
            PrimitiveTypeName.INT32,
            ValueType.INT,
            PrimitiveTypeName.INT64,
            ValueType.LONG,
            PrimitiveTypeName.FLOAT,
            ValueType.FLOAT,
            PrimitiveTypeName.DOUBLE,
            ValueType.DOUBLE)
        .getOrDefault(type.getPrimitiveTypeName(), ValueType.STRING);
  }

  @Override
  public void addBinary(Binary value) {
    sink.accept(bytes(value));
  }

  @Override
  public void addBoolean(boolean value) {
    sink.accept(value);
  }

  @Override
  public void addDouble(double value) {
    sink.accept(value);
  }

  @Override
  public void addFloat(float value) {
    sink.accept(value);
  }

  @Override
  public void addInt(int value) {
    sink.accept(isUnsigned() ? Long.valueOf(Integer.toUnsignedLong(value)) : whole(value));
  }

  @Override
  public void addLong(long value) {
    sink.accept(isUnsigned() ? new BigDecimal(Long.toUnsignedString(value)) : whole(value));
  }

  private boolean isUnsigned() {
    return logical instanceof IntLogicalTypeAnnotation
        && !((IntLogicalTypeAnnotation) logical).isSigned();
  }

  private Object whole(long value) {
    if (logical instanceof TimestampLogicalTypeAnnotation) {
      Instant instant = Instant.EPOCH.plus(value, requireNonNull(timestampUnit));
      return ((TimestampLogicalTypeAnnotation) logical).isAdjustedToUTC()
          ? oldCalendar.timestamp(instant)
          : ValueText.local(instant);
    }
    if (logical instanceof TimeLogicalTypeAnnotation) {
      return LocalTime.MIDNIGHT.plus(
          value, ChronoUnit.valueOf(((TimeLogicalTypeAnnotation) logical).getUnit().name()));
    }
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      return BigDecimal.valueOf(value, ((DecimalLogicalTypeAnnotation) logical).getScale());
    }
    return logical instanceof DateLogicalTypeAnnotation
        ? oldCalendar.date((int) value)
        : Long.valueOf(value);
  }

  private Object bytes(Binary value) {
    if (stored == PrimitiveTypeName.INT96) {
      ByteBuffer parts = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
      long nanos = parts.getLong();
      return oldCalendar.int96(
          Instant.EPOCH
              .plus(parts.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
              .plusNanos(nanos));
    }
    if (logical instanceof DecimalLogicalTypeAnnotation) {
      return new BigDecimal(
          new BigInteger(value.getBytes()), ((DecimalLogicalTypeAnnotation) logical).getScale());
    }
    if (logical instanceof UUIDLogicalTypeAnnotation) {
      ByteBuffer parts = value.toByteBuffer();
      return new UUID(parts.getLong(), parts.getLong());
    }
    return logical instanceof Float16LogicalTypeAnnotation
        ? Float.valueOf(printer.stringify(value))
        : value.getBytes();
  }
}

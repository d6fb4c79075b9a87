package io.saltload.input.columnar;

import static java.util.stream.Collectors.toList;

import io.saltload.input.record.Limits;
import io.saltload.input.record.Shape;
import io.saltload.internal.layout.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Gives Avro's generic values their logical types. */
final class AvroValues {
  private static final String LOGICAL_TYPE = "logicalType";
  private static final Map<Schema.Type, ValueType> TYPES =
      Map.of(
          Schema.Type.BOOLEAN,
          ValueType.BOOLEAN,
          Schema.Type.INT,
          ValueType.INT,
          Schema.Type.LONG,
          ValueType.LONG,
          Schema.Type.FLOAT,
          ValueType.FLOAT,
          Schema.Type.DOUBLE,
          ValueType.DOUBLE);

  private final OldCalendar oldCalendar;

  AvroValues(OldCalendar oldCalendar) {
    this.oldCalendar = oldCalendar;
  }

  /** A record may hold itself, so {@code outer} names those on the way here. */
  static List<Shape> membersOf(Schema record, Set<String> outer) {
    Set<String> open = new HashSet<>(outer);
    return !open.add(record.getFullName())
        ? List.of()
        : record.getFields().stream()
            .map(field -> shapeOf(field.name(), field.schema(), open))
            .collect(toList());
  }

  private static Shape shapeOf(String name, Schema schema, Set<String> outer) {
    switch (schema.getType()) {
      case UNION:
        List<Schema> kinds =
            schema.getTypes().stream()
                .filter(kind -> kind.getType() != Schema.Type.NULL)
                .collect(toList());
        return kinds.size() == 1
            ? shapeOf(name, kinds.get(0), outer)
            : Shape.nested(name, List.of());
      case RECORD:
        return Shape.nested(name, membersOf(schema, outer));
      case MAP:
        return Shape.nested(name, List.of());
      default:
        String logical = Objects.toString(schema.getProp(LOGICAL_TYPE), "");
        return Shape.single(
            name,
            logical.equals("decimal")
                ? ValueType.DECIMAL
                : logical.isEmpty()
                    ? TYPES.getOrDefault(schema.getType(), ValueType.STRING)
                    : ValueType.STRING);
    }
  }

  @Nullable Object of(Schema schema, @Nullable Object value, int depth) throws IOException {
    if (value == null) {
      return null;
    }
    if (depth > Limits.JSON_DEPTH) {
      throw new IOException("a record is over the limit of 64 levels");
    }
    switch (schema.getType()) {
      case UNION:
        return of(
            schema.getTypes().get(GenericData.get().resolveUnion(schema, value)), value, depth);
      case RECORD:
        Map<String, @Nullable Object> struct = new LinkedHashMap<>();
        for (Schema.Field field : schema.getFields()) {
          struct.put(
              field.name(),
              of(field.schema(), ((GenericRecord) value).get(field.pos()), depth + 1));
        }
        return struct;
      case MAP:
        Map<String, @Nullable Object> map = new TreeMap<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          map.put(
              entry.getKey().toString(), of(schema.getValueType(), entry.getValue(), depth + 1));
        }
        return map;
      case ARRAY:
        List<@Nullable Object> list = new ArrayList<>();
        for (Object item : (List<?>) value) {
          list.add(of(schema.getElementType(), item, depth + 1));
        }
        return list;
      case INT:
      case LONG:
        return whole(schema.getProp(LOGICAL_TYPE), ((Number) value).longValue());
      case FIXED:
        return bytes(schema, ((GenericFixed) value).bytes());
      case BYTES:
        byte[] bytes = new byte[((ByteBuffer) value).remaining()];
        ((ByteBuffer) value).get(bytes);
        return bytes(schema, bytes);
      default:
        return value instanceof Utf8
            ? Arrays.copyOf(((Utf8) value).getBytes(), ((Utf8) value).getByteLength())
            : value;
    }
  }

  private Object whole(@Nullable String logical, long value) {
    if (logical == null) {
      return value;
    }
    ChronoUnit unit =
        logical.endsWith("-millis")
            ? ChronoUnit.MILLIS
            : logical.endsWith("-micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    if (logical.startsWith("timestamp-")) {
      return oldCalendar.timestamp(Instant.EPOCH.plus(value, unit));
    }
    if (logical.startsWith("local-timestamp-")) {
      return ValueText.local(Instant.EPOCH.plus(value, unit));
    }
    if (logical.startsWith("time-")) {
      return LocalTime.MIDNIGHT.plus(value, unit);
    }
    return logical.equals("date") ? oldCalendar.date((int) value) : Long.valueOf(value);
  }

  private static Object bytes(Schema schema, byte[] bytes) {
    String logical = schema.getProp(LOGICAL_TYPE);
    if ("decimal".equals(logical)) {
      return new BigDecimal(
          new BigInteger(bytes),
          ((Number) Objects.requireNonNullElse(schema.getObjectProp("scale"), 0)).intValue());
    }
    return "uuid".equals(logical) && bytes.length == 2 * Long.BYTES
        ? new UUID(ByteBuffer.wrap(bytes).getLong(), ByteBuffer.wrap(bytes).getLong(Long.BYTES))
        : bytes;
  }
}

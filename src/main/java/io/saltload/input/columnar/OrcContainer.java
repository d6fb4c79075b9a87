package io.saltload.input.columnar;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Shape;
import io.saltload.input.source.InputSlice;
import io.saltload.internal.layout.ValueType;
import java.io.IOException;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.EncryptionVariant;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** An ORC file. It holds the needed columns of one stripe in memory, compressed. */
final class OrcContainer implements Container {
  /** Few, as a record may be megabytes long. */
  private static final int BATCH_ROWS = 64;

  private static final Map<Category, ValueType> TYPES =
      Map.of(
          Category.BOOLEAN,
          ValueType.BOOLEAN,
          Category.BYTE,
          ValueType.INT,
          Category.SHORT,
          ValueType.INT,
          Category.INT,
          ValueType.INT,
          Category.LONG,
          ValueType.LONG,
          Category.FLOAT,
          ValueType.FLOAT,
          Category.DOUBLE,
          ValueType.DOUBLE,
          Category.DECIMAL,
          ValueType.DECIMAL);

  private final Reader file;
  private final TypeDescription schema;
  private final long length;

  /** Null unless plain timestamps are read as instants. */
  private final @Nullable Duration sparkOffset;

  private final VectorizedRowBatch batch;
  private @Nullable RecordReader rows;
  private List<Integer> columns = List.of();
  private int inBatch;
  private long left;

  OrcContainer(Configuration conf, SourceFile source) throws IOException {
    length = source.length;
    // In UTC, a plain timestamp reads as its writer's clock showed it, whatever this machine's
    // zone.
    OrcFile.ReaderOptions options =
        OrcFile.readerOptions(conf).useUTCTimestamp(true).convertToProlepticGregorian(true);
    Reader plain = OrcFile.createReader(source.path(), options);
    schema = plain.getSchema();
    sparkOffset = SparkOrc.offsetOfWriter(plain);
    file = sparkOffset == null ? plain : SparkOrc.withInstants(plain, source.path(), options);
    if (schema.getCategory() != Category.STRUCT) {
      file.close();
      throw new IOException("its records are single values, not named columns");
    }
    batch = schema.createRowBatch(BATCH_ROWS);
  }

  @Override
  public List<Shape> shapes() {
    return membersOf(schema);
  }

  private static List<Shape> membersOf(TypeDescription struct) {
    List<Shape> members = new ArrayList<>();
    for (TypeDescription type : struct.getChildren()) {
      String name = struct.getFieldNames().get(members.size());
      members.add(
          type.getCategory() == Category.STRUCT
              ? Shape.nested(name, membersOf(type))
              : type.getCategory() == Category.MAP || type.getCategory() == Category.UNION
                  ? Shape.nested(name, List.of())
                  : Shape.single(name, TYPES.getOrDefault(type.getCategory(), ValueType.STRING)));
    }
    return members;
  }

  @Override
  public List<String> maskedColumns() throws IOException {
    List<String> masked = new ArrayList<>();
    for (EncryptionVariant variant : file.getEncryptionVariants()) {
      if (variant.getFileFooterKey() == null) {
        masked.add(variant.getRoot().getFullFieldName().split("\\.", 2)[0].replace("`", ""));
      }
    }
    return masked;
  }

  @Override
  public OptionalLong records() {
    return OptionalLong.of(file.getNumberOfRows());
  }

  @Override
  public void start(InputSlice slice, List<Integer> wanted) throws IOException {
    columns = wanted;
    long first = Container.recordAt(slice.start, length, file.getNumberOfRows());
    left = Container.recordAt(slice.end, length, file.getNumberOfRows()) - first;
    if (left == 0) {
      return;
    }
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    wanted.stream()
        .map(schema.getChildren()::get)
        .forEach(type -> Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true));
    rows = file.rows(file.options().include(included));
    if (first > 0) {
      rows.seekToRow(first);
    }
  }

  @Override
  public @Nullable Object @Nullable [] next() throws IOException {
    if (left == 0) {
      return null;
    }
    if (inBatch == batch.size) {
      inBatch = 0;
      if (!requireNonNull(rows).nextBatch(batch)) {
        throw new IOException("it has fewer records than it says");
      }
    }
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      int column = columns.get(i);
      values[i] = value(schema.getChildren().get(column), batch.cols[column], inBatch);
    }
    inBatch++;
    left--;
    return values;
  }

  private @Nullable Object value(TypeDescription type, ColumnVector vector, long position) {
    int row = vector.isRepeating ? 0 : (int) position;
    if (!vector.noNulls && vector.isNull[row]) {
      return null;
    }
    switch (type.getCategory()) {
      case BOOLEAN:
        return ((LongColumnVector) vector).vector[row] != 0;
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
        return ((LongColumnVector) vector).vector[row];
      case FLOAT:
        return (float) ((DoubleColumnVector) vector).vector[row];
      case DOUBLE:
        return ((DoubleColumnVector) vector).vector[row];
      case DATE:
        return LocalDate.ofEpochDay(((LongColumnVector) vector).vector[row]);
      case TIMESTAMP:
        Instant stored = instant((TimestampColumnVector) vector, row);
        return sparkOffset == null ? ValueText.local(stored) : stored.minus(sparkOffset);
      case TIMESTAMP_INSTANT:
        return instant((TimestampColumnVector) vector, row);
      case DECIMAL:
        return ((DecimalColumnVector) vector)
            .vector[row]
            .getHiveDecimal()
            .bigDecimalValue()
            .setScale(type.getScale(), RoundingMode.HALF_UP);
      case STRUCT:
      case LIST:
      case MAP:
      case UNION:
        return nested(type, vector, row);
      default:
        BytesColumnVector bytes = (BytesColumnVector) vector;
        return bytes.length[row] == 0
            ? new byte[0]
            : Arrays.copyOfRange(
                bytes.vector[row], bytes.start[row], bytes.start[row] + bytes.length[row]);
    }
  }

  private static Instant instant(TimestampColumnVector times, int row) {
    return Instant.ofEpochSecond(Math.floorDiv(times.time[row], 1000), times.nanos[row]);
  }

  private @Nullable Object nested(TypeDescription type, ColumnVector vector, int row) {
    List<TypeDescription> inner = type.getChildren();
    if (vector instanceof UnionColumnVector) {
      UnionColumnVector union = (UnionColumnVector) vector;
      return value(inner.get(union.tags[row]), union.fields[union.tags[row]], row);
    }
    if (vector instanceof ListColumnVector) {
      ListColumnVector list = (ListColumnVector) vector;
      return LongStream.range(0, list.lengths[row])
          .mapToObj(i -> value(inner.get(0), list.child, list.offsets[row] + i))
          .collect(toList());
    }
    Map<Object, @Nullable Object> members = new LinkedHashMap<>();
    if (vector instanceof MapColumnVector) {
      MapColumnVector map = (MapColumnVector) vector;
      for (long i = map.offsets[row]; i < map.offsets[row] + map.lengths[row]; i++) {
        members.put(
            Objects.requireNonNullElse(value(inner.get(0), map.keys, i), "null"),
            value(inner.get(1), map.values, i));
      }
    } else {
      for (int i = 0; i < inner.size(); i++) {
        members.put(
            type.getFieldNames().get(i),
            value(inner.get(i), ((StructColumnVector) vector).fields[i], row));
      }
    }
    return members;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (rows != null) {
        rows.close();
      }
    }
  }
}

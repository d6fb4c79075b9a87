package io.saltload.export;

import io.saltload.input.files.ParquetCodecs;
import io.saltload.input.record.OwnColumns;
import io.saltload.input.table.RowRecords;
import io.saltload.internal.JsonBytes;
import io.saltload.internal.client.DecodedRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A record for each row. A missing cell is a null. */
final class ParquetFile implements RowFile {
  /** A task holds one in memory. */
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private final ExportRecords records;
  private final ParquetColumns columns;
  private final MessageType schema;
  private final ParquetWriter<Group> writer;

  ParquetFile(FSDataOutputStream out, ExportRecords records, ParquetColumns columns)
      throws IOException {
    this.records = records;
    this.columns = columns;
    schema = columns.schema();
    writer =
        ExampleParquetWriter.builder(new OpenFile(out))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .withCodecFactory(new ParquetCodecs())
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .build();
  }

  @Override
  public void add(DecodedRow row) throws IOException {
    Map<String, byte @Nullable []> fields = records.of(row);
    if (!columns.survey.columns.keySet().containsAll(fields.keySet())) {
      throw changed(row);
    }
    Group record = new SimpleGroup(schema);
    row.time().ifPresent(time -> record.add(0, time.toEpochMilli()));
    for (int i = 1; i < columns.fields.size(); i++) {
      String field = columns.fields.get(i);
      byte[] value =
          field.equals(OwnColumns.ID)
              ? RowRecords.hashOf(row)
              : fields.get(
                  field.startsWith(OwnColumns.CELL) && !fields.containsKey(field)
                      ? field.substring(OwnColumns.CELL.length())
                      : field);
      if (value != null && !put(record, i, value)) {
        throw changed(row);
      }
    }
    writer.write(record);
  }

  private static IOException changed(DecodedRow row) {
    return new IOException(
        "The row "
            + row.key()
            + " has got a new column or kind of value during the export; --format jsonl allows for"
            + " that");
  }

  /** Returns whether the column can hold the value exactly. */
  private boolean put(Group record, int column, byte[] value) {
    PrimitiveType type = columns.types.get(column);
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY
        && !(logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation)) {
      record.add(column, Binary.fromConstantByteArray(value));
      return logical == null || JsonBytes.isText(value);
    }
    Object typed = records.typed(columns.fields.get(column), value).orElse(null);
    if (typed instanceof BigDecimal) {
      return putDecimal(record, column, (BigDecimal) typed);
    } else if (typed instanceof Boolean) {
      record.add(column, (boolean) typed);
    } else if (typed instanceof Integer) {
      record.add(column, (int) typed);
    } else if (typed instanceof Long) {
      record.add(column, (long) typed);
    } else if (typed instanceof Float) {
      record.add(column, (float) typed);
    } else if (typed instanceof Double) {
      record.add(column, (double) typed);
    }
    return typed != null;
  }

  private boolean putDecimal(Group record, int column, BigDecimal number) {
    Survey.Needs needs = columns.survey.of(columns.fields.get(column));
    boolean fits =
        number.scale() >= needs.leastScale
            && number.scale() <= needs.mostScale
            && number.precision() - number.scale() + needs.mostScale
                <= ParquetColumns.DECIMAL_DIGITS;
    if (fits) {
      record.add(
          column,
          Binary.fromConstantByteArray(
              number.setScale(needs.mostScale).unscaledValue().toByteArray()));
    }
    return fits;
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static final class OpenFile implements OutputFile {
    private final FSDataOutputStream out;

    OpenFile(FSDataOutputStream out) {
      this.out = out;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return HadoopStreams.wrap(out);
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}

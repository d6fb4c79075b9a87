package io.saltload.bench;

import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A dataset as Spark would store it: one Parquet file, with times and numbers in their types. */
final class ParquetRows {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message m { optional int64 time (TIMESTAMP(MILLIS,true)); optional binary sensor"
              + " (STRING); optional binary site (STRING); optional double celsius; optional double"
              + " humidity; optional double pressure; optional double volts; optional binary state"
              + " (STRING); }");

  private ParquetRows() {}

  static File write(Dataset data, File folder) throws IOException {
    FileUtils.forceMkdir(folder);
    try (ParquetWriter<Group> out =
        ExampleParquetWriter.builder(
                new LocalOutputFile(new File(folder, "part-00000.parquet").toPath()))
            .withType(SCHEMA)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .build()) {
      for (int row = 0; row < data.rows; row++) {
        List<String> values = data.values(row);
        Group record = new SimpleGroup(SCHEMA);
        record.add(0, Instant.parse(values.get(0)).toEpochMilli());
        for (int i = 1; i < values.size(); i++) {
          if (SCHEMA.getType(i).getLogicalTypeAnnotation() == null) {
            record.add(i, Double.parseDouble(values.get(i)));
          } else {
            record.add(i, values.get(i));
          }
        }
        out.write(record);
      }
    }
    return folder;
  }
}

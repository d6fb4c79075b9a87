package io.saltload.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.cli.LocalBuild;
import java.io.File;
import java.io.IOException;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes Parquet, ORC and Avro with the formats' own writers and codecs, in small blocks. */
public final class Columnar {
  private static final long ROW_GROUP_BYTES = 8192;

  private Columnar() {}

  /** Writes the records of {@code Sample.minutes(from, to, "")}, with v as a long. */
  public static File minutes(File file, String format, String codec, int from, int to)
      throws IOException {
    IntToLongFunction millis = i -> Sample.START + (from + i) * 60_000L;
    IntFunction<String> id = i -> "s" + (from + i) % 7;
    if (format.startsWith("parquet")) {
      return parquet(
          file,
          format.equals("parquet-one-group") ? Integer.MAX_VALUE : ROW_GROUP_BYTES,
          codec,
          "required int64 t (TIMESTAMP(MILLIS,true)); optional binary id (STRING); optional int64"
              + " v;",
          to - from,
          (record, i) ->
              record
                  .append("t", millis.applyAsLong(i))
                  .append("id", id.apply(i))
                  .append("v", (long) from + i));
    }
    if (format.equals("orc")) {
      return orc(
          file,
          codec,
          "struct<t:timestamp with local time zone,id:string,v:bigint>",
          to - from,
          (columns, i) -> {
            ((TimestampColumnVector) columns[0])
                .set(0, new java.sql.Timestamp(millis.applyAsLong(i)));
            ((BytesColumnVector) columns[1]).setVal(0, id.apply(i).getBytes(UTF_8));
            ((LongColumnVector) columns[2]).vector[0] = (long) from + i;
          });
    }
    return avro(
        file,
        codec,
        "{'name':'t','type':{'type':'long','logicalType':'timestamp-millis'}},{'name':'id','type':['null','string']},{'name':'v','type':'long'}",
        to - from,
        (record, i) -> {
          record.put("t", millis.applyAsLong(i));
          record.put("id", id.apply(i));
          record.put("v", (long) from + i);
        });
  }

  public static File parquet(
      File file, String codec, String fields, int records, BiConsumer<Group, Integer> fill)
      throws IOException {
    return parquet(file, ROW_GROUP_BYTES, codec, fields, records, fill);
  }

  private static File parquet(
      File file,
      long rowGroupBytes,
      String codec,
      String fields,
      int records,
      BiConsumer<Group, Integer> fill)
      throws IOException {
    return parquet(
        file,
        writer ->
            writer
                .withRowGroupSize(rowGroupBytes)
                .withCompressionCodec(CompressionCodecName.valueOf(codec.toUpperCase(Locale.ROOT))),
        fields,
        records,
        fill);
  }

  public static File parquet(
      File file,
      UnaryOperator<ExampleParquetWriter.Builder> settings,
      String fields,
      int records,
      BiConsumer<Group, Integer> fill)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    FileUtils.forceMkdirParent(file);
    try (ParquetWriter<Group> out =
        settings
            .apply(
                ExampleParquetWriter.builder(new LocalOutputFile(file.toPath())).withPageSize(1024))
            .withType(schema)
            .build()) {
      for (int i = 0; i < records; i++) {
        Group record = new SimpleGroup(schema);
        fill.accept(record, i);
        out.write(record);
      }
    }
    return file;
  }

  public static File orc(
      File file, String codec, String type, int records, BiConsumer<ColumnVector[], Integer> fill)
      throws IOException {
    TypeDescription schema = TypeDescription.fromString(type);
    Configuration conf = LocalBuild.conf();
    conf.setInt("orc.stripe.row.count", 1000);
    conf.setInt("orc.rows.between.memory.checks", 100);
    try (org.apache.orc.Writer out =
        OrcFile.createWriter(
            new Path(file.toURI()),
            OrcFile.writerOptions(conf)
                .setSchema(schema)
                .useUTCTimestamp(true)
                .setProlepticGregorian(true)
                .compress(
                    CompressionKind.valueOf(
                        codec.replace("gzip", "zlib").toUpperCase(Locale.ROOT))))) {
      VectorizedRowBatch batch = schema.createRowBatch(8);
      for (int i = 0; i < records; i++) {
        batch.reset();
        batch.size = 1;
        fill.accept(batch.cols, i);
        out.addRowBatch(batch);
      }
    }
    return file;
  }

  public static File avro(
      File file, String codec, String fields, int records, BiConsumer<GenericRecord, Integer> fill)
      throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(("{'type':'record','name':'r','fields':[" + fields + "]}").replace('\'', '"'));
    FileUtils.forceMkdirParent(file);
    try (DataFileWriter<GenericRecord> out =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      out.setCodec(
              codec.equals("zstd")
                  ? CodecFactory.zstandardCodec(3)
                  : CodecFactory.fromString(codec.replace("gzip", "deflate")))
          .setSyncInterval(1024)
          .create(schema, file);
      for (int i = 0; i < records; i++) {
        GenericRecord record = new GenericData.Record(schema);
        fill.accept(record, i);
        out.append(record);
      }
    }
    return file;
  }
}

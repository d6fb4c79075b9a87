package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.SaltloadException;
import io.saltload.cli.LocalBuild;
import io.saltload.internal.key.KeyLayout;
import io.saltload.job.Json;
import io.saltload.testing.Columnar;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnarTest {
  private static final String OPTIONS = "--time t --id id";
  private static final Map<String, String> KINDS =
      Map.of(
          "d:t",
          "1969-12-31T23:59:58.123456Z",
          "d:local",
          "2024-07-01T12:00:00",
          "d:day",
          "1500-03-01",
          "d:f",
          "0.1",
          "d:d",
          "2.0E23",
          "d:money",
          "-1.50",
          "d:pos.lat",
          "1.5",
          "d:list",
          "[1,null,3]",
          "d:m.a",
          "q\"",
          "d:empty",
          "");
  private static final long NOON = Instant.parse("2024-07-01T12:00:00Z").toEpochMilli();
  private static final int DAY = (int) LocalDate.of(1500, 3, 1).toEpochDay();

  @TempDir File folder;

  @Test
  void everyFormatAndCodecGivesTheRowsOfTheText() throws IOException {
    int files = 0;
    for (String kind :
        "parquet:snappy parquet:gzip parquet:zstd parquet:lz4 parquet:lz4_raw parquet:uncompressed orc:snappy orc:gzip orc:zstd orc:lz4 avro:snappy avro:gzip avro:zstd avro:xz avro:bzip2"
            .split(" ", -1)) {
      Columnar.minutes(
          new File(folder, "in/part-" + files),
          kind.split(":", 2)[0],
          kind.split(":", 2)[1],
          100 * files,
          100 * ++files);
    }
    assertThat(new LocalBuild(folder, folder + "/in", OPTIONS).rows)
        .isEqualTo(Sample.minutes(0, 100 * files, "").rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "parquet-one-group"})
  void anySplitSizeGivesTheSameRows(String format) throws IOException {
    File file = Columnar.minutes(new File(folder, "a"), format, "snappy", 0, 3000);
    for (int size : new int[] {9_001, 30_000}) {
      LocalBuild build =
          new LocalBuild(
              folder, file, OPTIONS + " -D %", FileInputFormat.SPLIT_MAXSIZE + "=" + size);
      assertThat(build.counts.read).isEqualTo(3000);
      assertThat(build.rows).isEqualTo(Sample.minutes(0, 3000, "").rows);
      assertThat(build.mapTasks).isGreaterThan(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void aCutOrDamagedFileIsBadDataByName(String format) throws IOException {
    byte[] whole =
        Files.readAllBytes(
            Columnar.minutes(new File(folder, "a"), format, "gzip", 0, 3000).toPath());
    byte[] holed = whole.clone();
    Arrays.fill(holed, whole.length / 3, whole.length * 2 / 3, (byte) 0x55);
    for (byte[] bytes :
        List.of(Arrays.copyOf(whole, whole.length - 20), Arrays.copyOf(whole, 9), holed)) {
      URI bad = Sample.write(folder, "bad." + format, bytes);
      assertThatThrownBy(() -> new LocalBuild(folder, bad, OPTIONS))
          .hasMessageContainingAll("bad." + format, "damaged")
          .isInstanceOfSatisfying(
              SaltloadException.class,
              failure -> assertThat(failure.kind().exitCode()).isEqualTo(3));
    }
  }

  @Test
  void parquetsTypesHaveTheirText() throws IOException {
    File file =
        Columnar.parquet(
            new File(folder, "a"),
            "snappy",
            "required int96 t; required int64 local (TIMESTAMP(MICROS,false)); required int32 day"
                + " (DATE); required float f; required double d; required fixed_len_byte_array(2)"
                + " money (DECIMAL(4,2)); optional group pos { required double lat; } optional"
                + " group list (LIST) { repeated group list { optional int32 element; } } optional"
                + " group m (MAP) { repeated group key_value { required binary key (STRING);"
                + " optional binary value (STRING); } } optional binary nothing; required binary"
                + " empty (STRING); optional group old (LIST) { repeated binary array (STRING); }"
                + " required int32 unsigned (INTEGER(32,false));",
            1,
            (record, i) -> {
              record
                  .append("t", new NanoTime(2_440_587, 86_398_123_456_000L))
                  .append("local", NOON * 1000)
                  .append("day", DAY)
                  .append("f", 0.1f)
                  .append("d", Double.parseDouble("2e23"))
                  .append(
                      "money", Binary.fromConstantByteArray(BigInteger.valueOf(-150).toByteArray()))
                  .append("empty", "")
                  .append("unsigned", -1)
                  .addGroup("pos")
                  .append("lat", 1.5);
              Group list = record.addGroup("list");
              list.addGroup(0).add(0, 1);
              list.addGroup(0);
              list.addGroup(0).add(0, 3);
              record.addGroup("m").addGroup(0).append("key", "a").append("value", "q\"");
              record.addGroup("old").append("array", "x").append("array", "y");
            });
    assertThat(new LocalBuild(folder, file, "--time t").cells().get(0))
        .containsAllEntriesOf(KINDS)
        .containsEntry("d:old", "[\"x\",\"y\"]")
        .containsEntry("d:unsigned", "4294967295")
        .hasSize(KINDS.size() + 2);
    assertThat(
            new LocalBuild(folder, file, "--time local --zone +02:00 --id pos.lat --columns m.a")
                .rows)
        .containsExactly(
            Map.entry(
                new String(
                    new KeyLayout(100, List.of()).key(NOON - 7_200_000, List.of("1.5")), UTF_8),
                Map.of("d:m.a", "q\"")));
  }

  @Test
  void orcsTypesHaveTheirTextInAnyZone() throws IOException {
    File file =
        Columnar.orc(
            new File(folder, "a"),
            "snappy",
            "struct<t:timestamp with local time"
                + " zone,local:timestamp,day:date,f:float,d:double,money:decimal(20,2),pos:struct<lat:double>,list:array<int>,m:map<string,string>,nothing:string,empty:string>",
            1,
            (columns, i) -> {
              ((TimestampColumnVector) columns[0])
                  .set(0, java.sql.Timestamp.from(Instant.parse(KINDS.get("d:t"))));
              ((TimestampColumnVector) columns[1]).set(0, new java.sql.Timestamp(NOON));
              ((DateColumnVector) columns[2]).setUsingProlepticCalendar(true).vector[0] = DAY;
              ((DoubleColumnVector) columns[3]).vector[0] = 0.1f;
              ((DoubleColumnVector) columns[4]).vector[0] = Double.parseDouble("2e23");
              ((DecimalColumnVector) columns[5]).set(0, HiveDecimal.create("-1.50"));
              ((DoubleColumnVector) ((StructColumnVector) columns[6]).fields[0]).vector[0] = 1.5;
              ListColumnVector list = (ListColumnVector) columns[7];
              list.lengths[0] = 3;
              System.arraycopy(
                  new long[] {1, 0, 3}, 0, ((LongColumnVector) list.child).vector, 0, 3);
              list.child.noNulls = false;
              list.child.isNull[1] = true;
              MapColumnVector map = (MapColumnVector) columns[8];
              map.lengths[0] = 1;
              ((BytesColumnVector) map.keys).setVal(0, "a".getBytes(UTF_8));
              ((BytesColumnVector) map.values).setVal(0, "q\"".getBytes(UTF_8));
              columns[9].noNulls = false;
              columns[9].isNull[0] = true;
              ((BytesColumnVector) columns[10]).setVal(0, new byte[0]);
            });
    TimeZone usual = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
      assertThat(new LocalBuild(folder, file, "--time t").cells()).containsExactly(KINDS);
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void avrosTypesHaveTheirText() throws IOException {
    File file =
        Columnar.avro(
            new File(folder, "a"),
            "null",
            "{'name':'t','type':{'type':'long','logicalType':'timestamp-micros'}},{'name':'local','type':{'type':'long','logicalType':'local-timestamp-millis'}},{'name':'day','type':{'type':'int','logicalType':'date'}},{'name':'f','type':'float'},{'name':'d','type':['string','double']},{'name':'money','type':{'type':'bytes','logicalType':'decimal','precision':4,'scale':2}},{'name':'pos','type':{'type':'record','name':'p','fields':[{'name':'lat','type':'double'}]}},{'name':'list','type':{'type':'array','items':['int','null']}},{'name':'m','type':{'type':'map','values':'string'}},{'name':'nothing','type':['null','r']},{'name':'empty','type':'string'}",
            1,
            (record, i) -> {
              GenericRecord pos =
                  new GenericData.Record(record.getSchema().getField("pos").schema());
              pos.put(0, 1.5);
              Object[] values = {
                -1_876_544L,
                NOON,
                DAY,
                0.1f,
                Double.parseDouble("2e23"),
                ByteBuffer.wrap(BigInteger.valueOf(-150).toByteArray()),
                pos,
                Arrays.asList(1, null, 3),
                Map.of("a", "q\""),
                null,
                ""
              };
              IntStream.range(0, values.length).forEach(field -> record.put(field, values[field]));
            });
    assertThat(new LocalBuild(folder, file, "--time t").cells()).containsExactly(KINDS);
  }

  @Test
  void rejectsKeepTheirFoldersAndBytesAndLoadWithTheSameOptions() throws IOException {
    byte[] bytes = {0, (byte) 0xFF, '"'};
    Columnar.parquet(
        new File(folder, "in/site=a%2Fb+c/a.parquet"),
        "snappy",
        "required binary t (STRING); required binary raw;",
        2,
        (record, i) ->
            record
                .append("t", i == 0 ? "2024-01-01" : "soon")
                .append("raw", Binary.fromConstantByteArray(bytes)));
    String options = "--time t --id site --format parquet";
    LocalBuild build = new LocalBuild(folder, folder + "/in", options);
    assertThat(build.built.firstRejects())
        .singleElement()
        .asString()
        .contains("a.parquet, record 2", "soon");
    File kept = new File(build.rejects, "site=a%2Fb+c/a.parquet.jsonl");
    Files.writeString(kept.toPath(), Files.readString(kept.toPath()).replace("soon", "2024-01-01"));
    LocalBuild mended = new LocalBuild(folder, build.rejects, options);
    assertThat(mended.column("d:site")).containsExactly("a/b+c");
    assertThat(Json.tree(mended.built.digest.buckets))
        .isEqualTo(Json.tree(build.built.digest.buckets));
  }

  @Test
  void aSchemaMayGrow() throws IOException {
    Columnar.minutes(new File(folder, "in/a"), "orc", "snappy", 0, 1);
    Columnar.parquet(
        new File(folder, "in/b"),
        "snappy",
        "required binary id (STRING); required boolean w; required binary t (STRING);",
        1,
        (record, i) -> record.append("t", "2025-01-01").append("id", "x").append("w", true));
    assertThat(new LocalBuild(folder, folder + "/in", OPTIONS + " --columns v,w").cells())
        .containsExactly(Map.of("d:v", "0"), Map.of("d:w", "true"));
  }

  @Test
  void sparksOldCalendarIsConverted() throws IOException {
    org.apache.avro.Schema schema =
        new org.apache.avro.Schema.Parser()
            .parse(
                "{'type':'record','name':'r','fields':[{'name':'t','type':{'type':'int','logicalType':'date'}}]}"
                    .replace('\'', '"'));
    File file = new File(folder, "a.snappy");
    try (DataFileWriter<GenericRecord> out =
        new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      GenericRecord record = new GenericData.Record(schema);
      record.put(0, DAY + 10);
      out.setMeta("org.apache.spark.version", "2.4.8").create(schema, file).append(record);
    }
    assertThat(new LocalBuild(folder, file, "--time t").column("d:t"))
        .containsExactly("1500-03-01");
  }
}

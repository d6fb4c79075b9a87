package io.saltload.write;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.table.NewRow;
import io.saltload.table.SaltedTable;
import io.saltload.table.TableRow;
import io.saltload.testing.At;
import io.saltload.testing.Columnar;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class TypesAndSourcesIT {
  private static final String TYPES =
      "--regions 1 --types b=boolean,i=int,l=long,f=float,D=double,m=decimal";
  private static final String CSV =
      "t,id,b,i,l,f,d,m\n"
          + "2024-01-01,a,TRUE,-7,9007199254740993,0.10,2e23,-1.50\n"
          + "2024-01-02,a,,3.0,,nan,-inf,\n"
          + "2024-01-03,a,,3000000000,,,,\n"
          + "2024-01-04,a,,,,,1e999,\n";

  private final String table = Mini.newTable();
  @TempDir File folder;

  @ParameterizedTest
  @ValueSource(strings = {"columns", "packed"})
  void typedValuesAreStoredReadAndKept(String cells) throws IOException {
    Run load =
        Mini.load(
                table,
                Sample.write(folder, "a.csv", CSV),
                TYPES + " --max-rejects 2 --cells " + cells)
            .ok();
    assertThat(load.text("firstRejects")).contains("a.csv:4", "3000000000", "as int", "1e999");
    Instant day = Instant.ofEpochMilli(Sample.START);
    try (SaltedTable salted = SaltedTable.open(Mini.connection(), table);
        Table raw = Mini.table(table)) {
      Result stored = raw.get(new Get(salted.key(day, "a")));
      Function<String, byte[]> cell =
          name -> stored.getValue(Bytes.toBytes("d"), Bytes.toBytes(name));
      if (cells.equals("columns")) {
        assertThat(
                List.of(
                    Bytes.toBoolean(cell.apply("b")),
                    Bytes.toInt(cell.apply("i")),
                    Bytes.toLong(cell.apply("l")),
                    Bytes.toFloat(cell.apply("f")),
                    Bytes.toDouble(cell.apply("d")),
                    Bytes.toBigDecimal(cell.apply("m"))))
            .isEqualTo(
                List.of(
                    true,
                    -7,
                    9007199254740993L,
                    0.1f,
                    Double.parseDouble("2e23"),
                    new BigDecimal("-1.50")));
      } else {
        assertThat(Bytes.toString(cell.apply("_")))
            .isEqualTo(
                "{'b':true,'d':2.0E23,'f':0.1,'i':-7,'id':'a','l':9007199254740993,'m':-1.50,'t':'2024-01-01'}"
                    .replace('\'', '"'));
      }
      salted.put(
          NewRow.at(day, "z")
              .set("d", Double.parseDouble("2e23"))
              .set("b", false)
              .set("m", new BigDecimal("1.10")));
      TableRow put = salted.get(day, "z").orElseThrow();
      assertThat(
              List.of(put.asDouble("d"), put.asBoolean("b"), put.asDecimal("m"), put.asLong("l")))
          .isEqualTo(
              List.of(
                  Optional.of(Double.parseDouble("2e23")),
                  Optional.of(false),
                  Optional.of(new BigDecimal("1.10")),
                  Optional.empty()));
      assertThatThrownBy(() -> salted.put(NewRow.at(day, "z").set("i", 1.5)))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThat(
            Mini.run(
                    "scan --table % --to 2024-01-03 --id-value a --columns b,i,f,d,m --output csv",
                    table)
                .ok()
                .out
                .lines()
                .skip(1)
                .map(line -> line.split("Z,", 2)[1]))
        .containsExactly("true,2.0E23,0.1,-7,-1.50", ",'-Infinity,NaN,3,");
    URI later = Sample.write(folder, "b.csv", "t,id,i,w\n2024-02-01,a,1,2\n");
    assertThat(Mini.load(table, later, "--types w=int,i=long").exits(2).text("error"))
        .contains("\"i\"", "holds data as int");
    assertThat(Mini.load(table, later, "--types wx=int").exits(2).text("error"))
        .contains("No file has the column \"wx\"");
    Mini.load(table, later, "--types w=int").ok();
    assertThat(
            Mini.run("status --table % --json", table)
                .json()
                .getAsJsonObject("layout")
                .getAsJsonObject("types")
                .keySet())
        .contains("i", "w");
  }

  @Test
  void aBuildFromBeforeATypeIsNotCommitted() throws IOException {
    URI input = Sample.write(folder, "a.csv", "t,id,v\n2024-01-01,a,12345678\n");
    assertThatThrownBy(() -> Mini.load(At.dies("after build"), table, input, "--regions 1"))
        .isInstanceOf(At.Death.class);
    Mini.load(table, Sample.write(folder, "b.csv", "t,id,v\n2024-01-02,a,1\n"), "--types v=long")
        .ok();
    Mini.load(table, input, "").ok();
    assertThat(Mini.run("scan --table % --json", table).out).contains("\"d:v\":\"12345678\"");
  }

  @Test
  void aColumnarBackfillTakesItsSchemasTypesAndResumes() throws IOException {
    Columnar.minutes(new File(folder, "2024-01-01/a"), "parquet", "zstd", 1400, 1440);
    Columnar.minutes(new File(folder, "2024-01-02/a"), "avro", "snappy", 1430, 1480);
    List<String> words =
        Run.words(
            "backfill --table % --input % --from 2024-01-01 --to 2024-01-03 --regions 1 --parallel"
                + " 1 --types schema --replace --verify files "
                + Sample.OPTIONS,
            table,
            folder.toURI() + "{yyyy-MM-dd}");
    assertThatThrownBy(() -> Run.inProcess(Mini.conf(), At.dies("after commit"), words))
        .isInstanceOf(At.Death.class);
    Run run = Run.inProcess(Mini.conf(), null, words).ok();
    assertThat(List.of(run.number("loaded"), run.number("duplicates"))).containsExactly(80L, 10L);
    assertThat(
            Mini.run("scan --table % --json", table).lines().stream()
                .limit(80)
                .map(row -> row.getAsJsonObject("cells").get("d:v").getAsInt()))
        .isEqualTo(IntStream.range(1400, 1480).boxed().collect(toList()));
    assertThat(Mini.table(table).getDescriptor().getValue("saltload.types")).isEqualTo("v=long");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void columnarRecordsAreDuplicatesOrConflictsAsTextIs(String format) throws IOException {
    Columnar.minutes(new File(folder, "a." + format), format, "snappy", 0, 5);
    Columnar.minutes(new File(folder, "b.parquet"), "parquet", "snappy", 3, 6);
    Columnar.parquet(
        new File(folder, "c.parquet"),
        "snappy",
        "required int64 t (TIMESTAMP(MILLIS,true)); required binary id (STRING); required int64 v;",
        1,
        (record, i) ->
            record.append("t", Sample.START + 60_000).append("id", "s1").append("v", 9L));

    assertThat(Mini.load(table, folder.toURI(), "--regions 1").exits(3).text("error"))
        .contains("a." + format + ", record 2", "c.parquet, record 1", "d:v", "--on-conflict");
    assertThat(Mini.load(table, folder.toURI(), "--on-conflict last").ok().number("duplicates"))
        .isEqualTo(3);
    assertThat(Mini.contents(table).values())
        .extracting(cells -> cells.get("d:v"))
        .containsExactlyInAnyOrder("0", "9", "2", "3", "4", "5");
  }

  @Test
  void aPackedCellKeepsBytesThatAreNotText() throws IOException {
    byte[] bytes = {'a', (byte) 0xFF};
    File input =
        Columnar.parquet(
            new File(folder, "a"),
            "snappy",
            "required binary t; required binary id; required binary raw;",
            1,
            (record, i) ->
                record
                    .append("t", "1970-01-01")
                    .append("id", "a")
                    .append("raw", Binary.fromConstantByteArray(bytes)));
    Mini.load(table, input.toURI(), "--regions 1 --cells packed").ok();
    try (SaltedTable salted = SaltedTable.open(Mini.connection(), table)) {
      assertThat(salted.get(Instant.EPOCH, "a").orElseThrow().cells().get("d:raw"))
          .isEqualTo(bytes);
    }
  }
}

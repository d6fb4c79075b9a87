package io.saltload.table;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.RegionSplitter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SplitsIT {
  @TempDir File folder;

  private static List<String> splits(String options, Object... values) {
    return Mini.run("create --table planned --dry-run --json " + options, values)
        .ok()
        .json()
        .getAsJsonArray("splits")
        .asList()
        .stream()
        .map(JsonElement::getAsString)
        .collect(toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--buckets 100;10 20 30 40 50 60 70 80 90",
        "--buckets 4;01 02 03",
        "--regions 4;25 50 75",
        "--splits a,2,19,100;100 19 2 a",
        "--split-algorithm decimal --regions 3;333 666",
        "--split-algorithm decimal --regions 7;142 285 428 571 714 857",
        "--split-algorithm decimal --regions 16;062 124 186 248 310 372 434 496 559 622 685 748 811"
            + " 874 937",
        "--split-algorithm decimal --regions 2 --split-range 10,29;20"
      })
  void matchesTheExamples(String options, String expected) {
    assertThat(String.join(" ", splits(options))).isEqualTo(expected);
  }

  @Test
  void readsASplitsFileAndSortsUnsigned() throws IOException {
    Sample.write(folder, "splits", "\uFEFF\\xFF\r\na\r\n\r\n\\x01\r\n");
    assertThat(splits("--splits-file %", new File(folder, "splits")))
        .containsExactly("\\x01", "a", "\\xFF");
  }

  @Test
  void aPipeSortsAfterTheDash() {
    assertThat(
            SplitPlan.parse(IntStream.range(1, 10).mapToObj(i -> i + "0|").collect(toList()))
                .salts(100))
        .containsExactly(11, 10, 10, 10, 10, 10, 10, 10, 10, 9);
  }

  @Test
  void algorithmsAreRegionSplitters() {
    RegionSplitter.SplitAlgorithm ranged = new RegionSplitter.HexStringSplit();
    ranged.setFirstRow("1000");
    ranged.setLastRow("7fff");
    Map.of(
            "hex",
            new RegionSplitter.HexStringSplit(),
            "uniform",
            new RegionSplitter.UniformSplit(),
            "hex --split-range 1000,7fff",
            ranged,
            RegionSplitter.DecimalStringSplit.class.getName(),
            new RegionSplitter.DecimalStringSplit())
        .forEach(
            (name, splitter) ->
                assertThat(
                        splits("--regions 7 --split-algorithm " + name).stream()
                            .map(ByteText::parse))
                    .containsExactly(splitter.split(7)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--splits a,,b",
        "--splits a,b,a",
        "--regions 101",
        "--split-algorithm nope",
        "--splits a --regions 2",
        "--family d:versions=0",
        "--ttl soon"
      })
  void refusesBadPlans(String options) throws IOException {
    Mini.run("create --table refused " + options).exits(2);
    assertThat(Mini.exists("refused")).isFalse();
  }

  @Test
  void aDryRunWarnsOfEmptyRegionsAndCreatesNothing() throws IOException {
    Run run = Mini.run("create --table planned --dry-run --split-algorithm hex --regions 16").ok();
    assertThat(run.err).contains("6 of 16 will stay empty");
    assertThat(run.out).contains("stays empty", "10.0%");
    assertThat(Mini.exists("planned")).isFalse();
  }

  @Test
  void createsFamiliesAndNamespaceAndLocatesKeys() throws IOException {
    String create =
        "create --table fresh:t --id id --splits 100,19,2,a --ttl 1d --family d --family"
            + " m:versions=5,ttl=30d,compression=gz,block-encoding=prefix,bloom=rowcol,block-cache=false"
            + " --json";
    assertThat(Mini.run(create).ok().text("status")).isEqualTo("created");
    TableDescriptor table = TableAdmin.require(Mini.connection(), TableName.valueOf("fresh:t"));
    ColumnFamilyDescriptor m = table.getColumnFamily(Bytes.toBytes("m"));
    assertThat(
            List.of(
                m.getMaxVersions(),
                m.getTimeToLive(),
                m.getCompressionType(),
                m.getDataBlockEncoding(),
                m.getBloomFilterType(),
                m.isBlockCacheEnabled()))
        .hasToString("[5, 2592000, GZ, PREFIX, ROWCOL, false]");
    assertThat(table.getColumnFamily(Bytes.toBytes("d")).getTimeToLive()).isEqualTo(86_400);
    assertThat(Mini.run(create).ok().text("status")).isEqualTo("exists");
    Mini.run(create.replace("1d", "2d")).exits(2);
    Run raw = Mini.run("locate --table fresh:t --key 3 --json").ok();
    assertThat(List.of(raw.text("start"), raw.text("end"))).containsExactly("2", "a");
    assertThat(raw.text("server")).startsWith("localhost:");
    assertThat(
            Mini.run("locate --table fresh:t --at 1700000000000 --id-value s1 --json")
                .ok()
                .text("key"))
        .isEqualTo("07-1700000000000-s1");
  }

  @ParameterizedTest
  @CsvSource({
    "--splits 75-s1|17,75-s1|17,''",
    "--splits-file FILE,75-s1|,75-s2|",
    "--split-algorithm decimal --regions 3,666,''"
  })
  void anIdFirstTableTakesEverySplitOption(String option, String start, String end)
      throws IOException {
    String table = Mini.newTable();
    Sample.write(folder, "splits.txt", "75-s1|\n75-s2|\n");
    String splits = option.replace("FILE", new File(folder, "splits.txt").toURI().toString());
    Sample sample = Sample.minutes(0, 70, "v");
    Run load =
        Mini.load(table, sample.writeTo(folder, "a.csv"), "--key-order id-first " + splits).ok();
    assertThat(load.number("loaded")).isEqualTo(70);
    Run found = Mini.run("locate --table % --at 1700000000000 --id-value s1 --json", table).ok();
    assertThat(List.of(found.text("key"), found.text("start"), found.text("end")))
        .containsExactly("75-s1|1700000000000", start, end);
  }
}

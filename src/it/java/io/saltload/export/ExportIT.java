package io.saltload.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.key.KeyLayout;
import io.saltload.testing.At;
import io.saltload.testing.AwkwardTable;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportIT {
  private final String table = Mini.newTable();
  @TempDir File folder;

  private File newOut() {
    return new File(folder, "day=1/" + Mini.newTable());
  }

  private static Run export(String table, File out, String more) {
    return Mini.run("export --table % --out % --json " + more, table, out.toURI());
  }

  /** Loads an export with the options that it names, and expects the table's very cells. */
  private void assertLoadsBack(String source, String format, String shape) throws IOException {
    File out = newOut();
    Run export = export(source, out, "--format " + format).ok();
    assertThat(export.text("status")).isEqualTo("exported");
    assertThat(export.number("rows")).isEqualTo(Mini.contents(source).size());
    String copy = Mini.newTable();
    List<String> load =
        Run.words("load --table % --input % --buckets 4 --regions 1 " + shape, copy, out.toURI());
    export.json().getAsJsonArray("loadOptions").forEach(word -> load.add(word.getAsString()));
    Run.inProcess(Mini.conf(), null, load).ok();
    assertThat(Mini.cells(copy)).as(format).containsExactlyElementsOf(Mini.cells(source));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--id site,unit;--cells columns",
        "--id site,unit;--cells packed --key-order id-first",
        "--zone UTC;--cells columns"
      })
  void anExportLoadsBackAsTheSameCells(String ids, String shape) throws IOException {
    String source = AwkwardTable.create(folder, ids + " " + shape);
    assertLoadsBack(source, "parquet", shape);
    assertLoadsBack(source, "jsonl", shape);
  }

  @Test
  void soDoCellsThatOtherClientsWrote() throws IOException {
    Mini.run("create --table % --id id --buckets 4 --regions 1 --family d --family e", table).ok();
    KeyLayout keys = new KeyLayout(4, List.of("id"));
    List<String> cells =
        List.of(
            "d:bytes=\\xFF\\x00",
            "d:id=not the key's",
            "d:Case=upper",
            "d:case=lower",
            "e:case=other",
            "d:a:b=colon",
            "d:=unnamed",
            "d:\\xFE=odd",
            "d: pad =x",
            "d:saltload_time=mine",
            "d:empty=");
    for (int i = 0; i < cells.size(); i++) {
      String[] cell = cells.get(i).split("=", 2);
      Mini.put(table, ByteText.print(keys.key(i / 2, List.of("s"))), cell[0], cell[1]);
    }
    assertLoadsBack(table, "parquet", "");
    assertLoadsBack(table, "jsonl", "");
  }

  @Test
  void twoFamiliesAreNotMergedOverEachOther() throws IOException {
    URI rows =
        Sample.write(
            folder, "rows.jsonl", "{\"saltload_time\":\"2024-01-01\",\"v\":1,\"raw:v\":2}\n");
    assertThat(
            Mini.run(
                    "load --table % --input % --time saltload_time --regions 1 --family raw",
                    table, rows)
                .exits(3)
                .err)
        .contains("two fields would be stored as \"raw:v\"");
  }

  @Test
  void takesAScansFiltersAndNeverOverwrites() throws IOException {
    Mini.load(table, Sample.minutes(0, 70, "v").writeTo(folder, "a.csv"), "").ok();
    File out = newOut();
    export(table, out, "--format jsonl --latest --to 2024-01-01T00:30 --id-value s1 --columns v")
        .ok();
    String written = "{\"saltload_time\":\"2024-01-01T00:29:00Z\",\"id\":\"s1\",\"v\":\"v29\"}\n";
    assertThat(new File(out, "part-00000.saltload.jsonl")).hasContent(written);

    assertThat(export(table, out, "").exits(2).text("error")).contains("never overwrites");
    assertThat(new File(out, "part-00000.saltload.jsonl")).hasContent(written);
    assertThat(export(table, newOut(), "--limit 9").ok().number("rows")).isEqualTo(9);
    File empty = newOut();
    assertThat(export(table, empty, "--from 2030-01-01").ok().number("rows")).isZero();
    assertThat(new File(empty, "part-00000.saltload.parquet")).isNotEmpty();
  }

  @Test
  void aTableWithoutALayoutNeedsItsBucketsStated() throws IOException {
    Mini.HBASE.createTable(TableName.valueOf(table), "d").close();
    Mini.put(table, "37-1700000000000-12", "d:v", "x");
    assertThat(export(table, newOut(), "").exits(2).text("error")).contains("--buckets");
    File out = newOut();
    export(table, out, "--format jsonl --buckets 100").ok();
    assertThat(new File(out, "part-00000.saltload.jsonl"))
        .content()
        .contains("\"saltload_time\":\"2023-11-14T22:13:20Z\"", "\"12\"", "\"v\":\"x\"");
    assertThat(Mini.run("count --table % --buckets 100 --json", table).ok().number("rows")).isOne();
  }

  @Test
  void aFailedExportLeavesNoFolderAndCanRunAgain() throws IOException {
    Mini.load(table, Sample.minutes(0, 70, "v").writeTo(folder, "a.csv"), "").ok();
    File out = new File(folder, "exports/out");
    At meddling =
        new At("before export", () -> Mini.put(table, "99-1704067200000-x", "d:new", "1"));
    assertThat(Mini.run(meddling, "export --table % --out %", table, out.toURI()).exits(1).err)
        .contains("new column");
    assertThat(out.getParentFile()).isEmptyDirectory();
    assertThat(export(table, out, "").ok().number("rows")).isEqualTo(71);
  }

  @ParameterizedTest
  @CsvSource({"time-first,packed", "id-first,columns"})
  void countShowsEveryPeriodOfTheZone(String order, String cells) throws IOException {
    // Hourly, around New York's day of 23 hours, with nothing on the day after it.
    Sample sample = new Sample();
    long start = Instant.parse("2024-03-09T05:00:00Z").toEpochMilli();
    IntStream.range(0, 80)
        .filter(hour -> hour < 47 || hour >= 71)
        .forEach(hour -> sample.add(start + hour * 3_600_000L, "s" + hour % 2, "v"));
    Mini.load(table, sample.writeTo(folder, "a.csv"), "--key-order % --cells %", order, cells).ok();

    Run days = Mini.run("count --table % --zone America/New_York --json", table).ok();
    assertThat(days.number("rows")).isEqualTo(56);
    assertThat(days.each("periods", "start"))
        .containsExactly(
            "2024-03-09T05:00:00Z",
            "2024-03-10T05:00:00Z",
            "2024-03-11T04:00:00Z",
            "2024-03-12T04:00:00Z");
    assertThat(days.each("periods", "rows")).containsExactly("24", "23", "0", "9");
    assertThat(
            Mini.run(
                    "count --table % --every 1h --id-value s1 --from 2024-03-09T04:00 --to"
                        + " 2024-03-09T09:00 --json",
                    table)
                .ok()
                .each("periods", "rows"))
        .containsExactly("0", "0", "1", "0", "1");
    assertThat(
            Mini.run("count --table % --every 2d --from 2024-03-10 --to 2024-03-14 --json", table)
                .ok()
                .each("periods", "rows"))
        .containsExactly("28", "9");
    assertThat(Mini.run("count --table % --zone America/New_York", table).ok().out)
        .containsPattern("2024-03-10.* 23 +█")
        .containsPattern("2024-03-11.* 0 +no rows");
    assertThat(
            Mini.run("count --table % --every 1h --from 1900-01-01 --to 2100-01-01", table)
                .exits(2)
                .err)
        .contains("100,000");
  }

  /** Like an object store, it would move a folder file by file. */
  public static final class Store extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("store:///");
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      assertThat(new File(pathToFile(from), "_SUCCESS")).doesNotExist();
      return super.rename(from, to);
    }
  }

  @Test
  void theMarkOfSuccessComesLast() throws IOException {
    String source = Mini.newTable();
    Mini.load(source, Sample.minutes(0, 5, "v").writeTo(folder, "a.csv"), "--regions 1").ok();
    Mini.run(
            "export --table % --format jsonl --out % -D %",
            source, "store:" + folder + "/out", "fs.store.impl=" + Store.class.getName())
        .ok();
    assertThat(new File(folder, "out/_SUCCESS")).exists();
  }
}

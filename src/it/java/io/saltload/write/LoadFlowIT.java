package io.saltload.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Progress;
import io.saltload.testing.At;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadFlowIT {
  private final String table = Mini.newTable();
  private final Sample sample = Sample.minutes(0, 500, "v");
  @TempDir File folder;
  private URI input;

  @BeforeEach
  void writeInput() throws IOException {
    input = sample.writeTo(folder, "a.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bulk", "put"})
  void loadsVerifiesAndCleansUp(String mode) throws IOException {
    Run run = Mini.load(table, input, "--mode " + mode).ok();
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    assertThat(
            List.of(run.text("status"), run.text("verified"), run.text("read"), run.text("loaded")))
        .containsExactly("loaded", "true", "500", "500");
    assertThat(run.json().getAsJsonObject("seconds").keySet())
        .containsExactly("plan", "presplit", "build", "save", "commit", "verify");
    assertThat(run.each("regions", "rows"))
        .isEqualTo(
            IntStream.range(0, 10)
                .mapToObj(
                    i ->
                        ""
                            + sample.rows.keySet().stream()
                                .filter(key -> key.startsWith("" + i))
                                .count())
                .collect(toList()));
    assertThat(run.err).contains("times read as iso");
    assertThat(Mini.workFiles(table, ""))
        .isNotEmpty()
        .allMatch(path -> path.toString().matches(".*/(receipts|records)/.*"));
    assertThat(Mini.run("status --table % --json", table).ok().each("loads", "state"))
        .containsExactly("done");
  }

  @Test
  void ordersAwkwardColumnsOverTwoFamilies() throws IOException {
    URI file = Sample.write(folder, "b.csv", "t,id,z,a,B,c10,c2,é\n2024-01-01,x,1,2,3,4,5,6\n");
    Mini.load(table, file, "--regions 1 --columns z,a=m:,B,c10=m:,c2=m:,é").ok();
    assertThat(Mini.contents(table).values())
        .containsExactly(
            Map.of("d:z", "1", "m:a", "2", "d:B", "3", "m:c10", "4", "m:c2", "5", "d:é", "6"));
  }

  @Test
  void loadsManyFilesIntoAPlainTableOfOneRegion() throws IOException {
    Mini.HBASE.createTable(TableName.valueOf(table), "d").close();
    At commit =
        new At("before commit", () -> assertThat(Mini.hfiles(table)).hasSizeGreaterThan(32));
    Run run = Mini.load(commit, table, input, "--buckets 100 -Dmapreduce.job.reduces=36").ok();
    assertThat(commit.wasReached()).isTrue();
    assertThat(run.text("warnings")).contains("one region");
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    assertThat(TableLayout.storedIn(Mini.table(table).getDescriptor())).isEmpty();
  }

  @Test
  void warnsOfHexSplits() throws IOException {
    assertThat(Mini.load(table, input, "--split-algorithm hex --regions 4").ok().err)
        .contains("1 of 4 will stay empty");
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
  }

  @Test
  void cutsInsideBucketsAtSampledTimes() {
    Run run = Mini.load(table, input, "--buckets 2 --regions 6").ok();
    assertThat(run.each("regions", "rows"))
        .hasSize(6)
        .allMatch(rows -> Integer.parseInt(rows) > 50);
  }

  @Test
  void survivesRegionsThatChangeBeforeCommit() throws IOException {
    Run run =
        Mini.load(
                new At(
                    "before commit",
                    () -> {
                      Mini.split(table, "12");
                      Mini.merge(table, "50", "75");
                      Mini.move(table, "30");
                    }),
                table,
                input,
                "--regions 4")
            .ok();
    assertThat(run.each("regions", "start")).containsExactly("", "12", "25", "50");
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
  }

  @Test
  void worksFromAnotherFileSystem() throws IOException {
    Mini.load(table, input, "--regions 2 --work-dir %", new File(folder, "work").toURI()).ok();
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    assertThat(
            Mini.load(table, folder.toURI(), "--work-dir %", new File(folder, "work").toURI())
                .exits(2)
                .err)
        .contains("lies in the input");
  }

  @Test
  void aBadRecordStopsTheLoadUnlessTheBudgetAllowsIt() throws IOException {
    URI file = Sample.write(folder, "bad.csv", sample.csv() + "2024-02-30,s,<b>\n");
    Run refused = Mini.load(table, file, "--regions 2").exits(3);
    assertThat(refused.text("error")).contains("bad.csv:502", "2024-02-30", "--time-format");
    assertThat(Mini.HBASE.getTestFileSystem().exists(new Path(refused.text("rejects"), "bad.csv")))
        .isTrue();
    Mini.load(table, file, "--max-rejects 0.1%").exits(3);
    assertThat(Mini.contents(table)).isEmpty();
    assertThat(Mini.load(table, file, "--max-rejects 0.2%").ok().number("rejected")).isEqualTo(1);
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    Mini.load(table, Sample.write(folder, "all.csv", "t,id\nnever,a\n"), "--max-rejects 100%")
        .exits(3);
  }

  @Test
  void aConflictNamesBothRecordsAndAnEmptyTableTakesNewIds() throws IOException {
    URI file =
        Sample.write(folder, "b.csv", "t,id,v\n2024-01-01,a,1\n2024-01-02,a,1\n2024-01-01,a,2\n");
    assertThat(Mini.load(table, file, "--buckets 8 --regions 1").exits(3).text("error"))
        .contains("b.csv:2 and", "b.csv:4", "d:v", "--on-conflict");
    assertThat(
            Mini.run("load --table % --input % --time t --id id,v --json", table, file)
                .ok()
                .number("loaded"))
        .isEqualTo(3);
    assertThat(Mini.load(table, input, "").exits(2).text("error")).contains("id id,v");
    assertThat(
            Mini.run("load --table % --input % --time t --buckets 16", table, input).exits(2).err)
        .contains("8 buckets");
  }

  @Test
  void aFailedJobNeverExitsZeroAndTheRerunLoads() throws IOException {
    Sample.write(folder, "_fail", "");
    String flaky = "flaky://" + input.getPath();
    assertThat(Mini.load(table, flaky, "--regions 1").exits(1).text("error"))
        .contains("Injected disk failure");
    assertThat(Mini.contents(table)).isEmpty();
    Mini.load(table, flaky, "").ok();
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
  }

  @Test
  void nothingThereExitsFiveAndCreatesNothing() throws IOException {
    URI header = Sample.write(folder, "header.csv", "t,id\n");
    Mini.load(table, folder.toURI() + "none*.csv", "").exits(5);
    Mini.load(table, header, "").exits(5);
    Mini.load(table, Sample.write(folder, "zero.csv", ""), "").exits(5);
    Mini.load(table, input, "--input %", folder.toURI() + "typo.csv").exits(5);
    assertThat(Mini.load(table, header, "--allow-empty").ok().text("status")).isEqualTo("empty");
    Mini.load(table, input, "--no-create").exits(2);
    assertThat(Mini.exists(table)).isFalse();
  }

  @Test
  void warnsOfTitlesAndPaddedValues() throws IOException {
    assertThat(
            Mini.load(
                    table,
                    Sample.write(folder, "b.csv", "Report\nt,id,v\n2024-01-01,s, a\n"),
                    "--dry-run")
                .ok()
                .err)
        .contains("Passed over 1 line(s)", "\" a\" at", "b.csv:3 starts with a space");
  }

  @Test
  void aDryRunCountsAndCreatesNothing() throws IOException {
    Run run =
        Mini.load(
                table,
                input,
                "--dry-run --to 2024-01-01T01:00 --work-dir %",
                new File(folder, "new/work").toURI())
            .ok();
    assertThat(List.of(run.text("status"), run.text("loaded"), run.text("outsideWindow")))
        .containsExactly("dry-run", "60", "440");
    assertThat(run.json().getAsJsonArray("sampleKeys"))
        .hasSize(5)
        .allMatch(key -> sample.rows.containsKey(key.getAsString()));
    assertThat(run.err).contains("440 record(s) lie outside");
    assertThat(Mini.exists(table)).isFalse();
    assertThat(new File(folder, "new")).doesNotExist();
  }

  @Test
  void theReportShowsGapsAndKeepsTextAsText() throws IOException {
    String later = Sample.minutes(700, 900, "v").csv().substring("t,id,v\n".length());
    URI file =
        Sample.write(folder, "<i>.csv", sample.csv() + later + "<script>alert(1)</script>,s,1\n");
    File report = new File(folder, "out/report.html");
    Mini.load(table, "file://" + file.getPath(), "--regions 2 --max-rejects 1 --report %", report)
        .ok();
    assertThat(report)
        .content(UTF_8)
        .contains(
            "&lt;script&gt;",
            "&lt;i&gt;.csv",
            "Rows per server",
            "Step times",
            "the first starts at 2024-01-01T08:20:00Z")
        .doesNotContain("<script", "src=", "href=");
  }

  @Test
  void aBugKeepsItsTraceAndInvitesNoRetry() {
    Run run =
        Mini.load(
                new Progress() {
                  @Override
                  public void started(String step) {
                    throw new NullPointerException("at " + step);
                  }
                },
                table,
                input,
                "")
            .exits(6);

    assertThat(run.text("error"))
        .contains("NullPointerException: at plan", "will not help")
        .doesNotContain("resumes");
    assertThat(run.err).contains("\tat io.saltload.write.Steps.call");
  }
}

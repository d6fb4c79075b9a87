package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.job.Progress;
import io.saltload.testing.At;
import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RerunIT {
  private static final String WINDOW = "--replace --from 2024-01-01T01:00 --to 2024-01-01T04:00";

  private final String table = Mini.newTable();
  private final Sample sample = Sample.minutes(0, 300, "v");
  private final Sample correction = Sample.minutes(60, 120, "fixed");
  @TempDir File folder;
  private URI input;
  private URI corrected;

  @BeforeEach
  void writeInput() throws IOException {
    input = sample.writeTo(folder, "a.csv");
    corrected = correction.writeTo(folder, "fixed.csv");
  }

  private Run load(Progress progress) {
    return Mini.load(progress, table, input, "--regions 3");
  }

  private void assertLoaded() throws IOException {
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    assertThat(Mini.workFiles(table, "/hfiles/")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "before plan",
        "after plan",
        "before presplit",
        "after presplit",
        "before build",
        "after build",
        "before commit",
        "after commit",
        "before verify",
        "after verify"
      })
  void aDriverThatDiesIsResumed(String moment) throws IOException {
    assertThatThrownBy(() -> load(At.dies(moment))).isInstanceOf(At.Death.class);
    At build = new At("before build", () -> {});
    assertThat(load(build).ok().number("loaded")).isEqualTo(300);
    assertThat(build.wasReached())
        .as("builds again")
        .isEqualTo(moment.matches(".*plan|.*presplit|before build"));
    assertLoaded();
  }

  @Test
  void aCommitThatStopsHalfWayIsFinished() throws IOException {
    Faults.failAfter(table, Faults.Operation.BULK_LOAD, 0);
    load(null).exits(1);
    assertThat(Mini.contents(table).size()).isBetween(1, 299);
    Faults.mend(table);
    load(null).ok();
    assertLoaded();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMissingOrDamagedHFileIsNeverCommitted(boolean missing) throws IOException {
    FileSystem fs = Mini.HBASE.getTestFileSystem();
    At harm =
        new At(
            "before commit",
            () -> {
              Path file = Mini.hfiles(table).get(0);
              byte[] zeros = new byte[(int) fs.getFileStatus(file).getLen()];
              fs.delete(file, false);
              if (!missing) {
                try (OutputStream out = fs.create(file)) {
                  out.write(zeros);
                }
              }
            });
    assertThat(load(harm).exits(1).text("error")).contains("vanished or changed");
    assertThat(Mini.contents(table)).isEmpty();
    load(null).ok();
    assertLoaded();
  }

  @Test
  void aFinishedLoadIsNotRepeatedUnlessForcedOrGone() throws IOException {
    String id = load(null).ok().text("loadId");
    Run again = load(null).ok();
    assertThat(List.of(again.text("status"), again.text("loadId"), again.text("loaded")))
        .containsExactly("already-loaded", id, "300");
    Mini.HBASE.truncateTable(TableName.valueOf(table), true).close();
    assertThat(load(null).exits(4).text("error")).contains("--force");
    assertThat(Mini.load(table, input, "--force").ok().text("loadId")).isNotEqualTo(id);
    assertThat(load(null).ok().text("status")).isEqualTo("already-loaded");
    Mini.HBASE.deleteTable(TableName.valueOf(table));
    assertThat(load(null).ok().text("status")).isEqualTo("loaded");
    assertLoaded();
  }

  @Test
  void aNameBelongsToOneLoad() {
    Mini.load(table, input, "--regions 1 --load-id run:1").ok();
    assertThat(Mini.load(table, corrected, "--load-id run:1").exits(2).text("error"))
        .contains("other files");
    assertThat(Mini.run("verify --table % --load-id run:1 --json", table).ok().number("rows"))
        .isEqualTo(300);
  }

  @Test
  void inputThatChangesIsNoticedBeforeCommit() throws IOException {
    Sample longer = Sample.minutes(0, 310, "v");
    assertThat(
            load(new At("after build", () -> longer.writeTo(folder, "a.csv")))
                .exits(1)
                .text("error"))
        .contains("input changed", "a.csv");
    assertThat(Mini.contents(table)).isEmpty();
    load(null).ok();
    assertThat(Mini.contents(table)).isEqualTo(longer.rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"before presplit", "before build", "before commit", "before verify"})
  void aSecondDriverMayOvertakeTheFirst(String moment) throws IOException {
    At overtake =
        new At(moment, () -> assertThat(load(null).ok().text("status")).isEqualTo("loaded"));

    assertThat(load(overtake).ok().text("verified")).isEqualTo("true");

    assertThat(overtake.wasReached()).isTrue();
    assertThat(Mini.run("status --table % --json", table).each("loads", "state"))
        .containsExactly("done");
    assertLoaded();
  }

  @Test
  void driversAndLoadsMayRace() throws Exception {
    Sample other = Sample.minutes(300, 400, "w");
    URI otherInput = other.writeTo(folder, "b.csv");
    ExecutorService threads = Executors.newFixedThreadPool(3);
    List<Callable<Run>> drivers =
        List.of(
            () -> load(null), () -> load(null), () -> Mini.load(table, otherInput, "--regions 3"));
    for (Future<Run> driver : threads.invokeAll(drivers)) {
      driver.get().ok();
    }
    threads.shutdown();
    assertThat(Mini.contents(table)).isEqualTo(Sample.merged(sample, other));
    assertThat(Mini.run("status --table % --json", table).each("loads", "timestamp"))
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"before clear", "in clear", "after clear"})
  void aCorrectionThatStopsIsResumed(String moment) throws IOException {
    load(null).ok();
    if (moment.equals("in clear")) {
      Faults.failAfter(table, Faults.Operation.DELETE, 100);
      Mini.load(table, corrected, WINDOW).exits(1);
      assertThat(Mini.contents(table).size()).isBetween(181, 299);
      Faults.mend(table);
    } else {
      assertThatThrownBy(() -> Mini.load(At.dies(moment), table, corrected, WINDOW))
          .isInstanceOf(At.Death.class);
    }
    assertThat(Mini.load(table, corrected, WINDOW).ok().number("removed")).isEqualTo(120);
    assertThat(Mini.contents(table))
        .isEqualTo(
            Sample.merged(Sample.minutes(0, 60, "v"), correction, Sample.minutes(240, 300, "v")));
  }

  @Test
  void aCorrectionSparesNewerCellsAndDropsOldColumns() throws IOException {
    String first = load(null).ok().text("loadId");
    assertThat(Mini.load(table, corrected, WINDOW + " --dry-run").ok().number("removed"))
        .isEqualTo(120);
    Mini.load(
            table,
            Sample.write(folder, "bad.csv", correction.csv() + "never,s,1\n"),
            WINDOW + " --max-rejects 5")
        .exits(3);
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    Sample newer = Sample.minutes(200, 201, "newer");
    At meanwhile =
        new At("before clear", () -> Mini.load(table, newer.writeTo(folder, "newer.csv"), "").ok());
    assertThat(
            Mini.load(meanwhile, table, corrected, WINDOW + " --columns v").ok().number("removed"))
        .isEqualTo(119);
    Map<String, Map<String, String>> expected =
        Sample.merged(Sample.minutes(0, 60, "v"), newer, Sample.minutes(240, 300, "v"));
    correction.rows.forEach((key, cells) -> expected.put(key, Map.of("d:v", cells.get("d:v"))));
    assertThat(Mini.contents(table)).isEqualTo(expected);
    assertThat(
            Mini.run("verify --table % --load-id % --json", table, first).ok().number("superseded"))
        .isEqualTo(3 * 180);
    assertThat(load(null).ok().text("status")).isEqualTo("already-loaded");
  }
}

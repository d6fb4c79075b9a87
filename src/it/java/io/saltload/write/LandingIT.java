package io.saltload.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.testing.At;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder that files keep arriving in, and the slips that come with one. */
class LandingIT {
  private final String table = Mini.newTable();
  private final Sample a = Sample.minutes(0, 10, "a");
  private final Sample b = Sample.minutes(10, 20, "b");
  @TempDir File folder;
  @TempDir File elsewhere;

  private Run load(String more) {
    return Mini.load(table, folder.toURI(), "--regions 1 " + more);
  }

  private static List<String> files(Run run) {
    return List.of(run.ok().text("status"), run.text("files"), run.text("filesSkipped"));
  }

  @Test
  void onlyNewFilesAreOpened() throws IOException {
    assertThat(files(load("--only-new"))).containsExactly("empty", "0", "0");
    File old = new File(a.writeTo(folder, "a.csv"));
    load("").ok();
    File second = new File(b.writeTo(folder, "b.csv"));
    assertThat(files(load("--only-new --min-age 1h"))).containsExactly("empty", "0", "2");
    Mini.load(table, second.toURI(), "").ok();
    for (File loaded : List.of(old, second)) {
      // Whoever opened it now would find no header.
      long modified = loaded.lastModified();
      Sample.write(folder, loaded.getName(), "?".repeat((int) loaded.length()));
      assertThat(loaded.setLastModified(modified)).isTrue();
    }
    Sample c = Sample.minutes(20, 30, "c");
    c.writeTo(folder, "c.csv");
    Run third = load("--only-new");
    assertThat(files(third)).containsExactly("loaded", "1", "2");
    assertThat(files(load("--only-new"))).containsExactly("empty", "0", "3");

    Mini.run("undo --table % --load-id %", table, third.text("loadId")).ok();
    assertThat(files(load("--only-new"))).containsExactly("loaded", "1", "2");
    Sample changed = Sample.minutes(10, 21, "changed");
    changed.writeTo(folder, "b.csv");
    assertThat(load("--only-new").ok().number("overwritten")).isEqualTo(11);
    assertThat(Mini.contents(table)).isEqualTo(Sample.merged(a, c, changed));
  }

  @Test
  void aFileThatWasTakenInPartIsStillNew() throws IOException {
    a.writeTo(folder, "a.csv");
    b.writeTo(folder, "b.csv");
    load("--to 2024-01-01T00:15").ok();
    Run rest = load("--only-new");
    assertThat(files(rest)).containsExactly("loaded", "1", "1");
    assertThat(rest.number("loaded")).isEqualTo(5);
    assertThat(Mini.contents(table)).isEqualTo(Sample.merged(a, b));
  }

  @Test
  void aKilledLoadWhoseFileChangedGivesWayToANewOne() throws IOException {
    a.writeTo(folder, "a.csv");
    assertThatThrownBy(
            () ->
                Mini.load(At.dies("before build"), table, folder.toURI(), "--regions 1 --only-new"))
        .isInstanceOf(At.Death.class);
    Mini.load(table, Sample.minutes(3, 4, "fix").writeTo(elsewhere, "fix.csv"), "").ok();
    Sample.minutes(0, 11, "a").writeTo(folder, "a.csv");
    load("--only-new").ok();
    assertThat(Mini.run("status --table % --json", table).each("loads", "state"))
        .containsExactly("failed", "done", "done");
  }

  @ParameterizedTest
  @ValueSource(strings = {"before build", "after commit"})
  void aKilledLoadKeepsItsPlaceWhateverArrives(String moment) throws IOException {
    a.writeTo(folder, "a.csv");
    assertThatThrownBy(
            () -> Mini.load(At.dies(moment), table, folder.toURI(), "--regions 1 --only-new"))
        .isInstanceOf(At.Death.class);
    Sample fix = Sample.minutes(3, 4, "fix");
    Mini.load(table, fix.writeTo(elsewhere, "fix.csv"), "").ok();
    b.writeTo(folder, "b.csv");
    At secondDriver = new At("before verify", () -> load("--only-new").ok());
    assertThat(Mini.load(secondDriver, table, folder.toURI(), "--only-new").ok().number("loaded"))
        .isEqualTo(10);
    assertThat(secondDriver.wasReached()).isTrue();
    assertThat(Mini.contents(table)).isEqualTo(Sample.merged(a, fix, b));
    assertThat(Mini.run("status --table % --json", table).each("loads", "state"))
        .containsExactly("done", "done", "done");
  }

  private static URI records(File to, String name, String... records) throws IOException {
    return Sample.write(
        to, name, "t,id,v\n2024-01-01T" + String.join("\n2024-01-01T", records) + "\n");
  }

  @Test
  void aRollingExportRevertsNoCorrectionAndIsHeldOnceTheListsAreGone() throws IOException {
    records(folder, "a.csv", "00:10,a,1", "00:20,b,1", "00:30,c,1", "00:35,w,1");
    load("--only-new").ok();
    Mini.run("delete --table % --id-value b", table).ok();
    Mini.load(table, records(elsewhere, "fix.csv", "00:30,c,2"), "").ok();
    records(folder, "a.csv", "00:10,a,1", "00:20,b,1", "00:30,c,1");
    load("--only-new --on-change replace").ok();
    records(folder, "b.csv", "00:20,b,1", "00:30,c,1", "00:40,d,1");
    assertThat(load("--only-new").ok().number("known")).isEqualTo(2);

    Mini.run("clean --table % --older-than 0s", table).ok();
    records(folder, "c.csv", "00:30,c,1", "00:50,e,1");
    assertThat(load("--only-new").exits(3).each("filesHeld", "path")).hasSize(1);
    assertThat(Mini.values(table)).containsExactly("a=1", "c=2", "d=1");
  }

  @Test
  void exportsInDatedFoldersRevertNoCorrection() throws IOException {
    for (int day = 1; day <= 3; day++) {
      File dated = new File(folder, "day=" + day);
      assertThat(dated.mkdir()).isTrue();
      records(dated, "a.csv", "00:10,a,1", "00:20,b,1");
      load("--only-new").ok();
      if (day == 1) {
        Mini.load(table, records(elsewhere, "fix.csv", "00:20,b,2"), "").ok();
      }
    }
    assertThat(Mini.contents(table).values())
        .map(cells -> cells.get("d:v") + " on day " + cells.get("d:day"))
        .containsExactlyInAnyOrder("1 on day 3", "2 on day 1");
  }

  @Test
  void slipsAreRefusedOrDrawWarnings() throws IOException {
    a.writeTo(folder, "a.csv");
    assertThat(load("--strict-columns").ok().text("warnings"))
        .doesNotContain("columns", "zone", "repeats");
    Mini.load(table, Sample.minutes(3, 4, "fix").writeTo(elsewhere, "fix.csv"), "").ok();
    b.writeTo(folder, "b.csv");
    assertThat(load("").exits(2).text("error")).contains("--only-new", "--force");
    assertThat(load("--force").ok().number("overwritten")).isEqualTo(1);

    // The new column lies beyond the records that the plan reads.
    String record = "{\"t\":\"2024-02-01\",\"id\":\"x\"}\n";
    URI foreign =
        Sample.write(
            elsewhere,
            "other.jsonl",
            record.repeat(2000) + record.replace("\"x\"", "\"y\",\"w\":1"));
    File metrics = new File(elsewhere, "load.prom");
    assertThat(
            Mini.load(table, foreign, "--strict-columns --metrics %", metrics)
                .exits(2)
                .text("error"))
        .contains("\"d:w\"");
    assertThat(metrics)
        .content(UTF_8)
        .contains("saltload_exit_code{command=\"load\",table=\"" + table + "\"} 2\n");
    assertThat(Mini.contents(table)).hasSize(20);
    assertThat(Mini.load(table, foreign, "--metrics %", metrics).ok().text("warnings"))
        .contains("New: ", "d:w", "Missing: ", "d:v");
    assertThat(metrics).content(UTF_8).contains("outcome=\"loaded\"} 2\n");
    assertThat(elsewhere.list()).containsExactlyInAnyOrder("fix.csv", "other.jsonl", "load.prom");
  }
}

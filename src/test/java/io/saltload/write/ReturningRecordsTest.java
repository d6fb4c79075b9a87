package io.saltload.write;

import static io.saltload.testing.MemoryFeed.held;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A feed's records that come again in other files, after their rows have been corrected. */
class ReturningRecordsTest {
  private static final String FEED = "load --only-new --input /in";
  private static final String CLEAN = "clean --older-than 0s";
  private static final String DELETE_HOUR = "delete --from 2024-01-01T01:00 --to 2024-01-01T02:00";
  private final MemoryFeed feed = new MemoryFeed();

  /** Leaves this file alone in the input. */
  private void deliver(String name, String... records) throws IOException {
    feed.cluster.fs().delete(new Path("/in"), true);
    feed.file("/in/" + name + ".csv", records);
  }

  private void load(String name, String... records) throws IOException {
    deliver(name, records);
    feed.write(FEED).ok();
  }

  private void fix(String... records) throws IOException {
    feed.write("load --input " + feed.file("/fix" + feed.cluster.now() + ".csv", records)).ok();
  }

  private void loadTwoFilesAndCorrectThem(String command) throws IOException {
    deliver("a", "00:10 a 1");
    feed.write(command).ok();
    deliver("b", "01:05 e 1", "01:10 b 1", "01:20 c 1");
    feed.write(command).ok();
    feed.run("delete --id-value b").ok();
    fix("01:20 c 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {FEED, "load --input /in"})
  void aRollingExportRevertsNothing(String firstLoads) throws IOException {
    loadTwoFilesAndCorrectThem(firstLoads);
    deliver("export", "01:10 b 1", "01:20 c 1", "01:30 d 1");
    Run run = feed.write(FEED).ok();
    assertThat(run.number("known")).isEqualTo(2);
    assertThat(feed.rows()).containsExactly("00:10 a 1", "01:05 e 1", "01:20 c 2", "01:30 d 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"00:10 a 1,01:10 b 1,01:20 c 1", "01:20 c 1,00:10 a 1,01:10 b 1"})
  void aMergeInAnyOrderRevertsNothingThoughItIsKilled(String records) throws IOException {
    loadTwoFilesAndCorrectThem(FEED);
    deliver("all", (records + ",01:30 d 1").split(","));
    feed.kill("before verify", FEED);
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "01:05 e 1", "01:20 c 2", "01:30 d 1");
  }

  @Test
  void eachExportHandsTheRecordsOnToTheNextOnceTheFirstListIsGone() throws IOException {
    loadTwoFilesAndCorrectThem(FEED);
    FileStatus[] first = feed.cluster.fs().globStatus(new Path("saltload-work/t/*/*/*/records"));
    load("export", "01:10 b 1", "01:20 c 1");
    for (FileStatus lists : first) {
      feed.cluster.fs().delete(lists.getPath(), true);
    }
    deliver("next", "01:40 d 1", "01:20 c 1", "01:10 b 1");
    assertThat(feed.write(FEED).ok().number("known")).isEqualTo(2);
  }

  @Test
  void aRecordThatAReplaceHasDroppedStaysOut() throws IOException {
    load("a", "01:05 a 1", "01:10 b 1", "01:20 c 1");
    feed.write(
            DELETE_HOUR.replace(
                "delete", "load --replace --input " + feed.file("/hour.csv", "01:20 c 2")))
        .ok();
    load("export", "01:10 b 1", "01:15 late 1", "01:20 c 1");
    assertThat(feed.rows()).containsExactly("01:15 late 1", "01:20 c 2");
  }

  @Test
  void aRecordStaysOutThoughItsFileStartsAsOneWithAnOlderValue() throws IOException {
    load("a", "00:10 a 1", "00:20 b 1");
    load("b", "00:20 b 2");
    feed.run("delete --id-value b").ok();
    load("all", "00:10 a 1", "00:20 b 2");
    assertThat(feed.rows()).containsExactly("00:10 a 1");
  }

  @Test
  void aRecordIsNewAgainOnceItsLoadIsUndone() throws IOException {
    load("a", "00:10 a 1", "00:30 c 1");
    deliver("b", "00:20 b 1");
    String load = feed.write(FEED).ok().text("loadId");
    fix("00:10 a 2", "00:30 c 2");
    deliver("all", "00:30 c 1", "00:20 b 1");
    assertThat(feed.write(FEED).ok().number("known")).isEqualTo(2);

    feed.run("undo --load-id " + load).ok();
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 2", "00:20 b 1", "00:30 c 2");
  }

  @Test
  void aWithdrawnRecordLoadsWhenItComesAgainAmongCorrectedOnes() throws IOException {
    load("a", "00:10 a 1", "00:20 b 1", "00:30 c 1");
    fix("00:10 a 2", "00:30 c 2");
    deliver("a", "00:10 a 1", "00:30 c 1");
    feed.write(FEED + " --on-change replace").ok();
    load("export", "00:20 b 1", "00:30 c 1");
    assertThat(feed.rows()).containsExactly("00:10 a 2", "00:20 b 1", "00:30 c 2");
  }

  private Run deliverADeletedHourAgain(String records) throws IOException {
    load("a", "01:10 a 1", "01:20 b 1", "01:30 c 1");
    feed.run(DELETE_HOUR).ok();
    deliver("again", records.split(","));
    Run run = feed.write(FEED);
    assertThat(held(run)).containsExactly("again.csv");
    assertThat(feed.rows()).isEmpty();
    return run;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "01:10 a 1,01:20 b 1,01:30 c 1,01:35 e 1",
        "01:10 a 1,01:20 b 2,01:30 c 1",
        "01:10 a 1,01:30 c 1",
        "01:20 b 1,01:30 c 2"
      })
  void aDeletedHourThatComesAgainIsHeldAndLoadsByTheCommandInTheMessage(String records)
      throws IOException {
    String command = "--only-new=false --force --input mem:/in/again.csv";
    assertThat(deliverADeletedHourAgain(records).text("error")).contains("delete-", command);
    feed.write("load " + command).ok();
    assertThat(feed.write(FEED).ok().text("status")).isEqualTo("empty");
    assertThat(feed.rows()).containsExactly(records.split(","));

    deliver("export", "01:40 d 1", records.substring(0, 9));
    assertThat(feed.write(FEED).ok().number("loaded")).isEqualTo(1);
  }

  @Test
  void aDeletedHourStaysDeletedByTheOptionInTheMessage() throws IOException {
    String option = "--allow known-records";
    assertThat(deliverADeletedHourAgain("01:20 b 1,02:10 d 1").text("error"))
        .contains(option, "01:20");
    feed.write(FEED + " " + option).ok();
    assertThat(feed.rows()).containsExactly("02:10 d 1");
  }

  @Test
  void aLogThatHasGrownBeforeItsRotationIsNoNewDelivery() throws IOException {
    load("log", "01:10 a 1", "02:10 b 1");
    feed.run(DELETE_HOUR + " --id-value a").ok();
    load("rotated", "01:10 a 1", "02:10 b 1", "02:20 c 1");
    assertThat(feed.rows()).containsExactly("02:10 b 1", "02:20 c 1");
  }

  @Test
  void aCopyOfAFileThatSeveralLoadsTookIsNoNewDelivery() throws IOException {
    load("a", "01:10 a 1");
    load("a", "01:10 a 1", "02:10 b 1");
    feed.run(DELETE_HOUR).ok();
    load("copy", "01:10 a 1", "02:10 b 1");
    assertThat(feed.rows()).containsExactly("02:10 b 1");
  }

  @Test
  void aDevicesDeletedHourThatComesAgainIsHeld() throws IOException {
    load("a", "01:10 a 1", "01:20 a 1");
    feed.run(DELETE_HOUR + " --id-value a").ok();
    deliver("again", "01:10 a 1", "01:20 a 2");
    assertThat(held(feed.write(FEED))).containsExactly("again.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --replace --from 2024-01-01T00:00 --to 2024-01-01T01:00"})
  void afterATruncateEachFileWithLostRecordsIsHeldUntilItIsForced(String replace)
      throws IOException {
    load("a", "00:10 a 1", "00:20 b 1", "00:25 c 1", "00:30 d 1");
    Path fix = feed.file("/fix.csv", "00:10 a 2", "00:20 b 1", "00:25 c 1", "00:30 d 2");
    feed.write("load --input " + fix + replace).ok();
    feed.cluster.table("t").truncate();
    for (String record : List.of("00:20 b 1", "00:25 c 1")) {
      String name = record.substring(6, 7);
      deliver(name, record);
      String command = "--only-new=false --force --input mem:/in/" + name + ".csv";
      assertThat(feed.write(FEED).exits(3).text("error")).contains("truncate", command);
      feed.write("load " + command).ok();
    }
    assertThat(feed.rows()).containsExactly("00:20 b 1", "00:25 c 1");
  }

  @Test
  void aMergeOfAFileAsItWasBeforeItsCorrectionIsHeld() throws IOException {
    load("hour", "00:10 a 1", "00:20 b 1");
    load("hour", "00:10 a 1", "00:20 b 2");
    deliver("day", "00:10 a 1", "00:20 b 1", "01:10 c 1");
    assertThat(held(feed.write(FEED))).containsExactly("day.csv");
  }

  @Test
  void aChangeInTheSameFolderLoadsOverACorrection() throws IOException {
    load("site=n/a", "00:10 a 1", "00:20 b 1");
    fix("00:20 b 2");
    load("site=n/b", "00:20 b 3");
    assertThat(feed.rows()).contains("00:20 b n 3");
  }

  @Test
  void aWrongClockInACleanedLoadHoldsNoLaterRecordOfADeletedId() throws IOException {
    feed.cluster.write("/in/a.csv", "t,id,v\n2024-01-01T00:10,b,1\n2099-01-01T00:00,a,1\n");
    feed.write(FEED).ok();
    feed.run("delete --id-value b").ok();
    feed.run(CLEAN).ok();
    feed.cluster.write("/in/b.csv", "t,id,v\n2030-01-01T00:10,b,1\n");
    assertThat(feed.write(FEED).ok().number("loaded")).isEqualTo(1);
  }

  @Test
  void theOldRowsOfOneIdAreNoRetention() throws IOException {
    load("a", "00:10 a 1", "00:20 b 1");
    feed.run("delete --id-value b --older-than 1d").ok();
    feed.run(CLEAN).ok();
    deliver("export", "00:20 b 1");
    assertThat(held(feed.write(FEED))).containsExactly("export.csv");
  }

  @ParameterizedTest
  @CsvSource({"known-records, 00:25 e 9", "possible-repeats, 00:25 e 1"})
  void aStaleExportIsHeldAndNoRemedyBringsADeletedIdBack(String remedy, String row)
      throws IOException {
    load("first", "00:10 x 1", "00:20 b 1", "00:25 e 1");
    load("second", "00:10 x 1", "00:20 b 2", "00:25 e 2");
    feed.run("delete --id-value b").ok();
    fix("00:25 e 9");
    deliver("stale", "00:10 x 1", "00:20 b 1", "00:25 e 1", "00:30 c 1");
    assertThat(held(feed.write(FEED))).containsExactly("stale.csv");
    feed.write(FEED + " --allow " + remedy).ok();
    assertThat(feed.rows()).containsExactly("00:10 x 1", row, "00:30 c 1");
  }

  @Test
  void bothRemediesTogetherKeepWhatIsKnownAndLoadWhatIsNot() throws IOException {
    load("old", "00:06 y 1");
    fix("00:06 y 2");
    feed.run(CLEAN).ok();
    load("a", "00:10 x 1", "00:20 b 1");
    load("b", "00:20 b 2");
    deliver("all", "00:20 b 1", "00:06 y 1");
    feed.write(FEED + " --allow known-records,possible-repeats").ok();
    assertThat(feed.rows()).containsExactly("00:06 y 1", "00:10 x 1", "00:20 b 2");
  }

  @Test
  void aNullBesideAWithdrawalMakesNoRecordNewAgain() throws IOException {
    String line = FEED + " --types v=int,w=int --on-change replace --allow known-records";
    String top = "t,id,v,w\n2024-01-01T00:10,a,1,1\n2024-01-01T00:20,b,1,";
    feed.cluster.write("/in/a.csv", top + "2\n2024-01-01T00:30,c,1,1\n");
    feed.write(line).ok();
    feed.cluster.write("/in/a.csv", top + "\n");
    feed.write(line).ok();
    feed.cluster.write("/in/b.csv", "t,id,v,w\n2024-01-01T00:20,b,1,2\n");
    assertThat(feed.write(line).ok().number("loaded")).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "'00:10 a 1,01:10 b 1', 3",
    "'01:10 b 1,00:10 a 1', 3",
    "'01:10 b 1,01:05 c 1', 3",
    "'01:10 b 3,01:05 c 3', 0"
  })
  void withoutListsAMergeIsHeldForTheFeedsOwnCorrectionButAChangeLoads(String records, int exit)
      throws IOException {
    load("a", "00:10 a 1");
    load("b", "01:00 d 1", "01:05 c 1", "01:10 b 1");
    load("c", "01:10 b 2");
    feed.run(CLEAN).ok();
    deliver("next", records.split(","));
    feed.write(FEED).exits(exit);
    assertThat(feed.rows()).contains(exit == 0 ? "01:10 b 3" : "01:10 b 2");
  }

  @Test
  void anotherFeedsColumnsAreNoChange() throws IOException {
    load("a", "00:10 a 1", "00:20 b 1");
    feed.cluster.write("/other/a.csv", "t,id,w\n2024-01-01T00:20,b,7\n");
    feed.write("load --only-new --no-undo --input /other").ok();
    load("export", "00:20 b 1", "00:40 d 1");
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 b 1 7", "00:40 d 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " --cells packed",
        " --types day=int,v=int",
        " --cells packed --types day=int,v=int"
      })
  void anExportInAnotherDatedFolderUpdatesOnlyTheRowsThatAreNotCorrected(String cells)
      throws IOException {
    deliver("day=1/a", "00:10 a 1", "00:20 b 1", "00:30 c 1", "00:35 e 1");
    feed.write(FEED + cells).ok();
    feed.run("delete --id-value b").ok();
    feed.write("load --input " + feed.file("/day=1/fix.csv", "00:05 z 1", "00:30 c 2", "00:35 e 2"))
        .ok();
    for (String day : List.of("2", "3")) {
      load("day=" + day + "/a", "00:10 a 1", "00:20 b 1", "00:30 c 1", "00:35 e 3");
      assertThat(feed.rows())
          .containsExactly(
              "00:05 z 1 1", "00:10 a " + day + " 1", "00:30 c 1 2", "00:35 e " + day + " 3");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "columns, known-records, 00:20 b 1 2",
    "columns, possible-repeats, 00:20 b 2 1",
    "packed, known-records, 00:20 b 1 2"
  })
  void anExportInAnotherDatedFolderIsHeldForTheFeedsOwnCorrection(
      String cells, String remedy, String row) throws IOException {
    deliver("day=1/a", "00:10 a 1", "00:20 b 1", "00:30 c 1");
    feed.write(FEED + " --cells " + cells).ok();
    load("day=1/fix", "00:20 b 2");
    deliver("day=2/a", "00:20 b 1", "00:30 c 1", "00:40 d 1");
    assertThat(feed.write(FEED).exits(3).text("error")).contains("--allow " + remedy);
    feed.write(FEED + " --allow " + remedy).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1 1", row, "00:30 c 2 1", "00:40 d 2 1");
  }

  @ParameterizedTest
  @CsvSource({
    "columns, a, day=2/a",
    "columns, day=1/a, b",
    "packed, a, day=2/a",
    "packed, day=1/a, b"
  })
  void aRecordIsKnownInsideAndOutsideSuchFolders(String cells, String first, String again)
      throws IOException {
    deliver(first, "00:10 a 1", "00:20 b 1");
    feed.write(FEED + " --cells " + cells).ok();
    feed.run("delete --id-value b").ok();
    deliver(again, "00:20 b 1");
    assertThat(feed.write(FEED).ok().number("loaded")).isZero();
  }

  @Test
  void anExportInAnotherDatedFolderIsHeldForACorrectionWithoutAList() throws IOException {
    load("day=1/a", "00:10 a 1", "00:20 b 1");
    Path lists = new Path("saltload-work/t/*/*/*/records");
    List<FileStatus> first = List.of(feed.cluster.fs().globStatus(lists));
    fix("00:20 b 2");
    for (FileStatus list : feed.cluster.fs().globStatus(lists)) {
      if (!first.contains(list)) {
        feed.cluster.fs().delete(list.getPath(), true);
      }
    }
    deliver("day=2/a", "00:20 b 1");
    assertThat(held(feed.write(FEED))).containsExactly("day=2/a.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail", "first", "last"})
  void aCorrectionWinsOverAnEarlierExportOfTheSameRun(String onConflict) throws IOException {
    load("a", "00:10 a 1", "00:20 b 1");
    deliver("export", "00:20 b 1", "00:30 c 1");
    feed.file("/in/fix.csv", "00:20 b 2");
    feed.write(FEED + " --on-conflict " + onConflict).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 b 2", "00:30 c 1");
  }

  @ParameterizedTest
  @CsvSource({
    "fail, known-records, 00:20 b 2",
    "last, known-records, 00:20 b 2",
    "last, possible-repeats, 00:20 b 1",
    "fail, possible-repeats, 00:20 b 1"
  })
  void anExportAfterACorrectionOfTheSameRunIsHeld(String onConflict, String remedy, String row)
      throws IOException {
    load("a", "00:10 a 1", "00:20 b 1");
    deliver("correction", "00:20 b 2");
    feed.file("/in/export.csv", "00:20 b 1", "00:30 c 1");
    String line = FEED + " --on-conflict " + onConflict;
    Run run = feed.write(line);
    assertThat(held(run)).containsExactly("export.csv");
    assertThat(run.text("error")).contains("another new file", "--allow " + remedy);
    feed.write(line + " --allow " + remedy).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", row, "00:30 c 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --cells packed", " --columns day,v"})
  void jsonLinesAreKnownInAnotherDatedFolder(String cells) throws IOException {
    String lines =
        "{'t':'2024-01-01T00:10','id':'a','v':1}\n{'t':'2024-01-01T00:20','id':'b','v':1}\n"
            .replace('\'', '"');
    feed.cluster.write("/in/day=1/a.jsonl", lines);
    feed.write(FEED + cells).ok();
    feed.run("delete --id-value b").ok();
    feed.cluster.write("/in/day=2/a.jsonl", lines);
    feed.write(FEED + cells).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 2 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --only-new", " --only-new --no-undo"})
  void otherColumnsAreNoCorrectionOfADatedSnapshot(String options) throws IOException {
    load("day=1/a", "00:20 b 1");
    load("day=2/a", "00:20 b 1");
    feed.cluster.write("/other/a.csv", "t,id,w\n2024-01-01T00:20,b,7\n");
    feed.write("load --input /other" + options).ok();
    load("day=3/a", "00:20 b 1");
    assertThat(feed.rows()).containsExactly("00:20 b 3 1 7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --only-new"})
  void aLoadThatRepeatsAValueBesideOtherColumnsIsNoCorrection(String options) throws IOException {
    load("day=1/a", "00:20 b 1");
    load("day=2/a", "00:20 b 1");
    feed.cluster.write("/other/a.csv", "t,id,v,w\n2024-01-01T00:20,b,1,7\n");
    feed.write("load --input /other" + options).ok();
    load("day=3/a", "00:20 b 1");
    assertThat(feed.rows()).containsExactly("00:20 b 3 1 7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail", "first", "last"})
  void aCorrectionBetweenTwoExportsOfOneRunStays(String onConflict) throws IOException {
    String line = FEED + " --allow known-records --on-conflict " + onConflict;
    load("day=1/a", "00:20 b 1");
    deliver("day=2/a", "00:20 b 1");
    feed.file("/in/day=2/fix.csv", "00:20 b 2");
    feed.file("/in/day=3/a.csv", "00:20 b 1");
    feed.write(line).ok();
    deliver("day=4/a", "00:20 b 1");
    feed.write(line).ok();
    assertThat(feed.rows()).containsExactly("00:20 b 2 2");
  }

  @Test
  void aFeedsWindowsTakeEffectInTheirOrder() throws IOException {
    for (int hour = 0; hour < 8; hour++) {
      feed.file("/in/0" + hour + "/a.csv", "00:10 a " + hour, "00:20 b " + (hour == 6 ? 2 : 1));
    }
    feed.write(
            "backfill --only-new --input /in/{HH}/*.csv --from 2024-01-01T00:00 --to"
                + " 2024-01-01T08:00 --every 1h --parallel 8 --allow known-records")
        .ok();
    assertThat(feed.rows()).containsExactly("00:10 a 7", "00:20 b 2");
  }

  @ParameterizedTest
  @CsvSource({"known-records, 00:20 b 2", "possible-repeats, 00:20 b 1"})
  void aValueThatChangesBackInAFilesFirstRecordIsHeldToo(String remedy, String row)
      throws IOException {
    load("1", "00:20 b 1", "00:30 c 1");
    load("2", "00:20 b 2");
    deliver("3", "00:20 b 1", "00:40 d 1");
    assertThat(held(feed.write(FEED))).containsExactly("3.csv");
    feed.write(FEED + " --allow " + remedy).ok();
    assertThat(feed.rows()).containsExactly(row, "00:30 c 1", "00:40 d 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --allow possible-repeats"})
  void aRotatedLogThatHasGrownByAnUpdateChangesNothingBack(String option) throws IOException {
    load("app", "00:10 a 1", "00:20 b 1");
    load("other", "00:10 a 2");
    deliver("rotated", "00:10 a 1", "00:20 b 1", "00:20 b 2", "00:30 c 1");
    feed.write(FEED + " --on-conflict last" + option).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 2", "00:20 b 2", "00:30 c 1");
  }

  @ParameterizedTest
  @CsvSource({"day=, last, 2", "day=, first, 1", "d, last, 2", "d, first, 1"})
  void filesThatBringTheSameConflictEachDayAreNotHeld(
      String folder, String onConflict, String value) throws IOException {
    for (int day = 1; day <= 4; day++) {
      deliver(folder + day + "/base", "00:20 b 1", "0" + day + ":00 n 1");
      feed.file("/in/" + folder + day + "/patch.csv", "00:20 b 2");
      feed.write(FEED + " --on-conflict " + onConflict).ok();
      assertThat(feed.rows()).hasSize(1 + day).first().asString().endsWith(value);
    }
  }

  @Test
  void aMovedFileSettlesNoValueThatChangesBack() throws IOException {
    load("1", "00:10 a 1", "00:20 b 1");
    load("2", "00:20 b 2");
    deliver("3", "00:20 b 1");
    feed.file("/in/done/2.csv", "00:20 b 2");
    assertThat(held(feed.write(FEED))).containsExactly("3.csv");
    feed.write(FEED + " --allow possible-repeats").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 b 1");
  }

  @ParameterizedTest
  @CsvSource({"1,''", "'',1"})
  void aValueThatChangesBackThroughANullIsHeld(String first, String between) throws IOException {
    deliver("day=1/a", "00:20 b " + first);
    feed.write(FEED + " --types v=int").ok();
    deliver("day=2/a", "00:20 b " + between);
    feed.file("/in/day=3/a.csv", "00:20 b " + first);
    assertThat(held(feed.write(FEED))).containsExactly("day=3/a.csv");
    feed.write(FEED + " --allow possible-repeats").ok();
    assertThat(feed.rows()).containsExactly(("00:20 b 3 " + first).strip());
  }

  @ParameterizedTest
  @CsvSource({
    "day=, known-records, 2",
    "day=, possible-repeats, 1",
    "d, known-records, 2",
    "d, possible-repeats, 1"
  })
  void theLoserOfAConflictIsHeldWhenItComesAgain(String folder, String remedy, String value)
      throws IOException {
    deliver(folder + "1/a", "00:10 a 1", "00:20 b 1");
    feed.file("/in/" + folder + "1/fix.csv", "00:20 b 2");
    feed.write(FEED + " --on-conflict last").ok();
    deliver(folder + "2/a", "00:20 b 1");
    assertThat(held(feed.write(FEED))).containsExactly(folder + "2/a.csv");
    feed.write(FEED + " --allow " + remedy).ok();
    assertThat(feed.rows().get(1)).endsWith(value);
  }

  @Test
  void aValueThatALaterFileOfTheRunChangesAnywayHoldsNothing() throws IOException {
    load("day=1/a", "00:20 b 1");
    deliver("day=2/a", "00:20 b 2");
    feed.file("/in/day=3/a.csv", "00:20 b 1");
    feed.file("/in/day=4/a.csv", "00:20 b 3");
    feed.write(FEED + " --on-conflict last").ok();
    assertThat(feed.rows()).containsExactly("00:20 b 4 3");
  }

  @Test
  void neitherOtherColumnsNorADeletedRowsNewValueHoldARepeatOfTheSameRun() throws IOException {
    load("a", "00:10 a 1", "00:20 b 1");
    feed.run("delete --id-value a").ok();
    deliver("repeat", "00:20 b 1", "00:10 a 1");
    feed.file("/in/anew.csv", "00:10 a 2");
    feed.cluster.write("/in/other.csv", "t,id,w\n2024-01-01T00:20,b,7\n");
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 2", "00:20 b 1 7");
  }

  @Test
  void anUploadThatARunHasCaughtUnderAnotherNameSparesNothing() throws IOException {
    load("a", "00:10 a 1", "00:20 b 1", "00:30 c 1");
    load("upload", "00:10 a 1", "00:20 b 1");
    deliver("a", "00:10 a 1", "00:30 c 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:30 c 1");
  }

  @ParameterizedTest
  @CsvSource({"/fix/day=1/site=s/a.csv, v, 1", "/fix.csv, site, s", "/fix.csv, 'v,site', '1,s'"})
  void aCorrectionOfAFoldersValueAloneHoldsTheNextExport(String fix, String names, String values)
      throws IOException {
    load("day=1/site=n/a", "00:20 b 1");
    feed.cluster.write(fix, "t,id," + names + "\n2024-01-01T00:20,b," + values + "\n");
    feed.write("load --input " + fix).ok();
    feed.cluster.write("/other.csv", "t,id,w\n2024-01-01T00:20,b,7\n");
    feed.write("load --input /other.csv").ok();
    feed.run("undo --load-id " + feed.run("delete --id-value b").ok().text("loadId")).ok();
    deliver("day=2/site=n/a", "00:20 b 1");
    assertThat(held(feed.write(FEED))).containsExactly("day=2/site=n/a.csv");
  }

  @Test
  void datedExportsHandACorrectionOnUntilItIsUndone() throws IOException {
    load("day=1/a", "00:10 a 1", "00:20 b 1");
    String fix =
        feed.write("load --input " + feed.file("/fix.csv", "00:20 b 2")).ok().text("loadId");
    for (String day : List.of("2", "3", "4")) {
      FileStatus[] older = feed.cluster.fs().globStatus(new Path("saltload-work/t/*/*/*/records"));
      load("day=" + day + "/a", "00:10 a 1", "00:20 b 1");
      assertThat(feed.rows()).containsExactly("00:10 a " + day + " 1", "00:20 b 1 2");
      for (FileStatus lists : older) {
        feed.cluster.fs().delete(lists.getPath(), true);
      }
    }
    feed.run("undo --load-id " + fix).ok();
    load("day=5/a", "00:10 a 1", "00:20 b 1");
    assertThat(feed.rows()).containsExactly("00:10 a 5 1", "00:20 b 5 1");
  }

  @Test
  void aSnapshotThatHasCaughtUpWithACorrectionLoadsBehindAStaleOne() throws IOException {
    load("day=1/a", "00:20 b 1");
    fix("00:20 b 2");
    deliver("day=2/a", "00:20 b 1");
    feed.file("/in/day=3/a.csv", "00:20 b 2");
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:20 b 3 2");
  }

  @Test
  void valuesThatChangeBackLeaveAReplaceAndAFixBesideOtherColumns() throws IOException {
    load("a", "00:10 x 1", "00:20 e 1", "01:20 b 1");
    load("b", "00:30 d 1");
    load("c", "00:30 d 2", "01:20 b 2");
    feed.write(
            DELETE_HOUR.replace(
                "delete", "load --replace --input " + feed.file("/hour.csv", "01:30 c 1")))
        .ok();
    fix("00:20 e 9");
    feed.cluster.write("/other/a.csv", "t,id,w\n2024-01-01T00:20,e,7\n");
    feed.write("load --only-new --input /other").ok();
    deliver("all", "00:10 x 1", "00:20 e 1", "01:20 b 1", "00:30 d 1");
    feed.write(FEED + " --allow possible-repeats").ok();
    assertThat(feed.rows()).containsExactly("00:10 x 1", "00:20 e 9 7", "00:30 d 1", "01:30 c 1");
  }

  @ParameterizedTest
  @CsvSource({
    "'00:05 z 1,00:10 a 1,00:20 b 1,00:30 c 1', true",
    "'00:10 a 1,00:20 b 1,00:30 c 1,00:05 z 1', true",
    "'00:30 c 1,00:20 b 1,00:10 a 1', false"
  })
  void anotherFeedsMergeSparesARecordButItsCopyDoesNot(String records, boolean spares)
      throws IOException {
    load("first", "00:05 z 1");
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 1", "00:30 c 1");
    feed.write(FEED).ok();
    fix("00:10 a 2", "00:30 c 2");
    feed.file("/other/day.csv", records.split(","));
    feed.write("load --only-new --input /other").ok();
    feed.file("/in/a.csv", "00:10 a 1", "00:30 c 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows().contains("00:20 b 1")).isEqualTo(spares);
  }

  @Test
  void snapshotsThatDifferOnlyInTheirFoldersLoadInTheirOrder() throws IOException {
    load("day=1/a", "00:10 a 1", "00:20 b 1");
    deliver("day=2/a", "00:10 a 1", "00:20 b 1");
    feed.file("/in/day=3/a.csv", "00:10 a 1", "00:20 b 2");
    feed.write(FEED + " --on-conflict last").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 3 1", "00:20 b 3 2");
  }

  @ParameterizedTest
  @CsvSource({"00:30 d 1, 00:20 b 1", "00:30 d 3, 00:20 b 2"})
  void valuesChangeBackInAllOfAFileOrInNoneOfItsOriginalsRecords(String last, String row)
      throws IOException {
    load("a", "00:10 x 1", "00:15 y 1", "00:20 b 1");
    load("b", "00:30 d 1");
    load("c", "00:20 b 2", "00:30 d 2");
    fix("00:15 y 9");
    deliver("all", "00:10 x 1", "00:15 y 1", "00:20 b 1", last);
    feed.kill("after commit", FEED + " --allow possible-repeats");
    feed.write(FEED + " --allow possible-repeats").ok();
    assertThat(feed.rows()).containsExactly("00:10 x 1", "00:15 y 9", row, last);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/other", "/in"})
  void aWithdrawalSparesARecordThatWasPassedOverInAFileOutsideTheInput(String input)
      throws IOException {
    load("a", "00:10 a 1", "00:20 b 1", "00:25 e 1", "00:27 f 1", "00:30 c 1");
    fix("00:10 a 2", "00:30 c 2");
    feed.file(input + "/export.csv", "00:20 b 1", "00:27 f 1");
    assertThat(feed.write("load --only-new --input " + input).ok().number("known")).isEqualTo(2);
    load("a", "00:10 a 1", "00:20 b 1", "00:25 e 1", "00:27 f 2", "00:30 c 1");
    deliver("a", "00:10 a 1", "00:30 c 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 2", "00:20 b 1", "00:30 c 2");
  }

  @Test
  void aFilesOwnEarlierNamesAndCopiesSpareNothing() throws IOException {
    load("renamed", "00:01 z 1");
    load("a", "00:10 a 1", "00:20 b 1");
    load("a", "00:10 a 1", "00:20 b 1", "00:30 c 1");
    load("renamed", "00:10 a 1", "00:20 b 1", "00:30 c 1", "00:40 d 1");
    load("copy", "00:10 a 1", "00:20 b 1", "00:30 c 1", "00:40 d 1");
    deliver("renamed", "00:10 a 1", "00:30 c 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).containsExactly("00:01 z 1", "00:10 a 1", "00:30 c 1");
  }

  @Test
  void retentionHoldsNoFile() throws IOException {
    load("a", "00:10 a 1", "00:30 b 1");
    feed.run("delete --older-than 1s").ok();
    load("export", "00:30 b 1", "00:40 c 1");
    feed.run(CLEAN).ok();
    load("late", "00:20 d 1");
    assertThat(feed.rows()).containsExactly("00:20 d 1", "00:40 c 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01:10 b 1", "01:20 c 1"})
  void withoutListsAFileThatMayRevertARowIsHeldAndEachRemedyWorks(String record)
      throws IOException {
    loadTwoFilesAndCorrectThem(FEED);
    feed.run(CLEAN).ok();
    deliver("export", "01:30 d 1", record);
    Run run = feed.write(FEED + " --allow known-records");
    assertThat(held(run)).containsExactly("export.csv");
    String option = "--allow possible-repeats";
    assertThat(run.text("error")).contains(option, record.substring(0, 5), "take them out");

    load("export", "01:30 d 1");
    assertThat(feed.rows()).containsExactly("00:10 a 1", "01:05 e 1", "01:20 c 2", "01:30 d 1");

    deliver("next", "01:40 d 1", record);
    feed.write(FEED + " " + option).ok();
    assertThat(feed.rows()).contains(record);
  }

  @Test
  void withoutListsLateRecordsAndChangesOfOtherRowsLoad() throws IOException {
    loadTwoFilesAndCorrectThem(FEED);
    fix("00:10 a 2", "01:20 c 3");
    feed.run(CLEAN).ok();
    deliver("late", "01:07 late 1", "01:05 e 2", "01:20 other 1", "01:20 c 3", "03:00 b 1");
    assertThat(feed.write(FEED).ok().number("loaded")).isEqualTo(5);
  }

  @Test
  void aDamagedListOfAnotherFileTellsNothing() throws IOException {
    loadTwoFilesAndCorrectThem(FEED);
    for (FileStatus list :
        feed.cluster.fs().globStatus(new Path("saltload-work/t/*/*/*/records/*"))) {
      feed.cluster.write(list.getPath().toString(), "\3damaged");
    }
    deliver("export", "01:10 b 1");
    assertThat(held(feed.write(FEED))).containsExactly("export.csv");
  }

  @ParameterizedTest
  @CsvSource({"--allow known-records, 00:20 b 2", "--allow possible-repeats, 00:20 b 1"})
  void aValueThatTheFeedHasChangedIsHeldWhenItComesAgain(String option, String row)
      throws IOException {
    load("a", "00:10 a 1", "00:20 b 1");
    load("b", "00:20 b 2");
    deliver("export", "00:30 c 1", "00:20 b 1");
    Run run = feed.write(FEED);
    assertThat(held(run)).containsExactly("export.csv");
    assertThat(run.text("error")).contains(option);
    // A run that has changed no row yet settles nothing.
    feed.kill(
        "before commit",
        FEED + " --allow " + (option.contains("known") ? "possible-repeats" : "known-records"));
    feed.write(FEED + " " + option).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", row, "00:30 c 1");
  }

  @ParameterizedTest
  @CsvSource({"'',2,false", "2,'',false", "'',2,true", "2,'',true"})
  void aCellThatWasFilledOrClearedStaysSo(String first, String fixed, boolean cleans)
      throws IOException {
    String columns = " --columns v,w --types v=int,w=int";
    String rows = "t,id,v,w\n2024-01-01T00:10,a,1,1\n2024-01-01T00:20,b,1," + first + "\n";
    feed.cluster.write("/in/a.csv", rows);
    feed.write(FEED + columns).ok();
    feed.cluster.write("/fix.csv", "t,id,v,w\n2024-01-01T00:20,b,1," + fixed + "\n");
    feed.write("load --input /fix.csv" + columns).ok();
    List<String> corrected = feed.rows();
    feed.run(cleans ? CLEAN : "status").ok();
    feed.cluster.write("/in/b.csv", rows.replaceFirst(".*,a,.*\n", ""));
    feed.write(FEED + columns).exits(cleans ? 3 : 0);
    assertThat(feed.rows()).isEqualTo(corrected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void underATemplateACorrectionOfAnotherTimeCounts(boolean cleans) throws IOException {
    String options = " --time t --key-template {id}";
    deliver("a", "00:10 a 1", "00:20 b 1");
    feed.run(FEED + options).ok();
    feed.run("load --input " + feed.file("/fix.csv", "05:00 b 2") + options).ok();
    feed.run(cleans ? CLEAN : "status").ok();
    deliver("export", "00:20 b 1", "06:00 c 1");
    Run run = feed.run(FEED + options).exits(cleans ? 3 : 0);
    assertThat(run.number("loaded")).isEqualTo(cleans ? 0 : 1);
    deliver("later", "07:00 b 1");
    assertThat(feed.run(FEED + options).ok().number("loaded")).isEqualTo(1);
  }
}

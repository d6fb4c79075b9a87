package io.saltload.write;

import static io.saltload.testing.MemoryFeed.held;
import static org.assertj.core.api.Assertions.assertThat;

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
class ReturningRecordsTest extends LandingSteps {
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

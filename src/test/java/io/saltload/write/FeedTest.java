package io.saltload.write;

import static io.saltload.testing.MemoryFeed.held;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases of --only-new that the model of feeds does not play. */
class FeedTest {
  private static final String FEED = "load --only-new --input /in";
  private final MemoryFeed feed = new MemoryFeed();

  @Test
  void aSmallChangeWritesOnlyThat() throws IOException {
    String[] records =
        IntStream.range(0, 500).mapToObj(i -> "00:10 s" + i + " 1").toArray(String[]::new);
    feed.file("/in/a.csv", records);
    feed.write(FEED).ok();
    records[7] = "00:10 s7 2";
    feed.file("/in/a.csv", records);
    Run run = feed.write(FEED).ok();
    assertThat(
            Stream.of("read", "loaded", "duplicates", "known", "cells", "overwritten")
                .map(run::number))
        .containsExactly(500L, 1L, 499L, 499L, 3L, 1L);
  }

  @Test
  void noFileAtFaultHoldsUpAnother() throws IOException {
    feed.file("/in/first.csv", "00:10 a 1");
    feed.write(FEED).ok();
    feed.file("/in/good.csv", "00:20 a 2", "99:00 a 0");
    feed.file("/in/rejects.csv", "00:21 a 0", "99:00 a 0", "99:00 b 0");
    feed.file("/in/conflict.csv", "00:22 a 0", "00:22 a 1");
    feed.file("/in/one.csv", "00:23 a 0");
    feed.file("/in/other.csv", "00:23 a 1");
    feed.file("/in/doubt.csv", "00:24 101.0 1");
    feed.cluster.write("/in/column.csv", "t,id,v,extra\n2024-01-01T00:25,a,1,1\n");
    feed.cluster.write("/in/header.csv", "when,id,v\n2024-01-01T00:26,a,1\n");
    feed.cluster.write("/in/id.csv", "t,sensor,v\n2024-01-01T00:27,a,1\n");
    feed.cluster.write("/in/quote.csv", "t,id,v\n2024-01-01T00:28,a,\"1\n");
    for (int loaded : new int[] {1, 0}) {
      Run run = feed.write(FEED + " --strict-columns --max-rejects 1");
      assertThat(held(run))
          .containsExactly(
              "column.csv",
              "conflict.csv",
              "doubt.csv",
              "header.csv",
              "id.csv",
              "one.csv",
              "other.csv",
              "quote.csv",
              "rejects.csv");
      assertThat(run.number("loaded")).isEqualTo(loaded);
      assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 a 2");
    }
    assertThat(feed.run("status --input /in/header.csv").ok().each("history", "state"))
        .containsOnly("failed");
    assertThat(
            held(feed.write(FEED + " --strict-columns=false --on-conflict last --max-rejects 2")))
        .containsExactly("doubt.csv", "header.csv", "id.csv", "quote.csv");
  }

  @Test
  void optionsThatFitNoFileOfANewFeedExitTwo() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1");
    assertThat(feed.run(FEED + " --time t --id sensor").exits(2).text("error"))
        .contains("no column");
  }

  @Test
  void aConflictWithAStoredRowIsFoundAmongTheFiles() throws IOException {
    feed.file("/in/a.csv", "00:10:00.1231 a 1");
    feed.write(FEED).ok();
    feed.file("/in/b.csv", "00:10:00.1239 a 2");
    feed.file("/in/c.csv", "00:20 a 3");
    assertThat(held(feed.write(FEED))).containsExactly("b.csv");
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 a 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete --id-value b", "load --time t --input /fix.csv"})
  void noUndoBringsAWithdrawnRecordBack(String between) throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 2");
    feed.file("/fix.csv", "00:20 b 3");
    feed.write(FEED).ok();
    String touch = feed.run(between).ok().text("loadId");
    feed.file("/in/a.csv", "00:10 a 1");
    String withdrawal = feed.write(FEED + " --on-change replace").ok().text("loadId");
    assertThat(feed.run("undo --load-id " + touch).exits(2).text("error")).contains(withdrawal);
    assertThat(feed.rows()).doesNotContain("00:20 b 2");
  }

  @Test
  void aWithdrawalWaitsWhereItMayBeASlip() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 2");
    feed.write(FEED).ok();
    String replace = FEED + " --on-change replace";
    feed.file("/in/a.csv", "00:10 a 1", "0O:20 b 2");
    assertThat(feed.write(replace + " --max-rejects 1").exits(3).text("error")).contains("rejects");
    feed.file("/in/a.csv");
    assertThat(feed.write(replace).exits(3).text("error")).contains("--allow-empty");
    assertThat(feed.write(replace + " --allow-empty --max-removed 1").exits(3).text("error"))
        .contains("--max-removed");
    assertThat(feed.write(replace + " --allow-empty --dry-run").ok().number("removed"))
        .isEqualTo(2);
    assertThat(feed.rows()).hasSize(2);
    assertThat(feed.write(replace + " --allow-empty").ok().number("removed")).isEqualTo(2);
    assertThat(feed.rows()).isEmpty();
    feed.cluster.table("t").majorCompact();
    assertThat(feed.write(FEED).ok().text("status")).isEqualTo("empty");
  }

  @Test
  void theCommandThatTheMessageGivesSettlesACleanedFile() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1");
    feed.write(FEED).ok();
    feed.run("clean --older-than 0s").ok();
    feed.file("/in/a.csv", "00:10 a 1", "00:20 a 2");
    String command = "--only-new=false --force --input mem:/in/a.csv";
    assertThat(feed.write(FEED + " --on-change add").exits(3).text("error")).contains(command);
    feed.write("load " + command).ok();
    feed.file("/in/a.csv", "00:10 a 1", "00:20 a 2", "00:30 a 3");
    assertThat(feed.write(FEED).ok().number("loaded")).isEqualTo(1);
  }

  @Test
  void aDamagedListTellsNothing() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 1");
    feed.write(FEED).ok();
    for (FileStatus list :
        feed.cluster.fs().globStatus(new Path("saltload-work/t/*/*/*/records/*"))) {
      feed.cluster.write(list.getPath().toString(), "\3damaged");
    }
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 2");
    assertThat(feed.write(FEED).exits(3).text("error")).contains("cannot be told");
  }

  @Test
  void theRecordsOfAnUndoneLoadAreNewAgainThoughTheirFileHasGrownSince() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1");
    String first = feed.write(FEED).ok().text("loadId");
    feed.file("/in/a.csv", "00:10 a 1", "00:20 a 2");
    feed.write(FEED).ok();
    feed.run("undo --load-id " + first).ok();
    assertThat(feed.write(FEED).ok().number("loaded")).isEqualTo(1);
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 a 2");
    assertThat(feed.write(FEED).ok().json().has("loadId")).isFalse();
  }

  @Test
  void aLogThatRepeatsALineAddsOneRow() throws IOException {
    for (int lines = 1; lines <= 3; lines++) {
      feed.cluster.write("/in/a.log", "2024-01-01T00:10 up\n".repeat(lines));
      assertThat(
              feed.run(FEED + " --time t --line-pattern %", "(?<t>\\S+) (?<v>.*)")
                  .ok()
                  .number("loaded"))
          .isEqualTo(1);
    }
    assertThat(feed.rows()).hasSize(3);
  }

  @Test
  void aWiderWindowTakesOnlyTheRest() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "01:10 b 2");
    feed.write(FEED + " --to 2024-01-01T01:00").ok();
    feed.run("delete --id-value a").ok();
    assertThat(feed.write(FEED + " --to 2024-01-01T01:00").ok().json().has("loadId")).isFalse();
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("01:10 b 2");
  }

  @Test
  void aFileIsTheSameThroughAGlobAndThroughItsFolder() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 2");
    feed.write(FEED + "/*.csv").ok();
    assertThat(feed.write(FEED).ok().json().has("loadId")).isFalse();
    feed.file("/in/b.csv", "00:30 c 3");
    feed.kill("before commit", FEED + "/*.csv");
    feed.write(FEED + "/*.csv").ok();
    assertThat(feed.run("status").each("history", "state")).containsExactly("done", "done");
  }

  @Test
  void snapshotsUnderNewNamesAreHeldAgainstTheLatest() throws IOException {
    for (String[] records :
        List.of(
            new String[] {"00:10 x 0", "00:20 y 1"},
            new String[] {"00:10 x 0", "00:20 y 2", "00:30 z 1"},
            new String[] {"00:10 x 0", "00:20 y 1", "00:30 z 5"})) {
      feed.file("/in/" + feed.cluster.now() + ".csv", records);
      assertThat(feed.write(FEED + " --allow possible-repeats").ok().number("loaded")).isEqualTo(2);
      assertThat(feed.rows()).containsExactly(records);
    }
  }

  @Test
  void aRecordIsWithdrawnOnlyWhenNoFileHasItAndLoadsWhenItComesAgain() throws IOException {
    feed.file("/in/a.csv", "00:10 x 1", "00:20 y 1");
    feed.file("/in/b.csv", "00:15 z 1", "00:20 y 1");
    feed.write(FEED).ok();
    feed.file("/in/a.csv", "00:10 x 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).hasSize(3);
    feed.file("/in/b.csv", "00:15 z 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).hasSize(2);
    feed.file("/in/c.csv", "00:10 x 1", "00:20 y 1");
    assertThat(feed.write(FEED).ok().number("loaded")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "clean --older-than 0s"})
  void aFileThatWasTakenInPartsIsKnownWhole(String between) throws IOException {
    Path file = feed.file("/in/a.csv", "00:10 a 1", "01:10 b 2");
    feed.write(
            "backfill --input /in --every 1h --parallel 1 --from 2024-01-01T00:00 --to"
                + " 2024-01-01T02:00")
        .ok();
    feed.run("delete --id-value b").ok();
    feed.run(between).ok();
    feed.cluster.fs().setTimes(file, 1, -1);
    feed.file("/in/copy.csv", "00:10 a 1", "01:10 b 2");
    assertThat(feed.write(FEED).ok().text("status")).isEqualTo("empty");
  }

  @Test
  void aKilledRunIsFinishedThoughItsFileAndItsWindowHaveGrown() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 2");
    feed.kill("before verify", FEED + " --to 2024-01-01T01:00");
    feed.write("load --input " + feed.file("/fix.csv", "00:20 b 3")).ok();
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 2", "01:10 a 4");
    feed.write(FEED + " --to 2024-01-01T02:00").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 b 3", "01:10 a 4");
  }

  @Test
  void aRecordWhoseChangeWasUndoneIsStillMissed() throws IOException {
    feed.file("/in/a.csv", "00:10 x 1", "00:20 y 1");
    feed.write(FEED).ok();
    feed.file("/in/a.csv", "00:10 x 1", "00:20 y 2");
    String change = feed.write(FEED).ok().text("loadId");
    feed.file("/in/a.csv", "00:10 x 1", "00:20 y 2", "00:30 z 1");
    feed.write(FEED).ok();
    feed.run("undo --load-id " + change).ok();
    feed.file("/in/a.csv", "00:10 x 1", "00:30 z 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).containsExactly("00:10 x 1", "00:30 z 1");
  }

  @Test
  void aFileThatMovedOnAndWasPutBackCanStillWithdrawItsRecords() throws IOException {
    for (String records : List.of("00:10 a 1,00:20 b 1", "00:30 c 1", "00:10 a 1,00:20 b 1")) {
      feed.file("/in/a.csv", records.split(","));
      feed.write(FEED + " --on-change add").ok();
    }
    feed.file("/in/a.csv", "00:10 a 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:30 c 1");
  }

  @Test
  void aWithdrawalWaitsForAnotherFileWithoutAList() throws IOException {
    Path other = feed.file("/in/a.csv", "00:10 x 1", "00:20 y 1");
    feed.write(FEED).ok();
    feed.run("clean --older-than 0s").ok();
    feed.file("/in/b.csv", "00:05 z 1", "00:15 z 1", "00:20 y 1");
    feed.write(FEED).ok();
    feed.file("/in/b.csv", "00:05 z 1");

    assertThat(feed.write(FEED + " --on-change replace").exits(3).text("error"))
        .contains("a.csv may have them too", "Touch");
    assertThat(feed.rows()).hasSize(4);

    feed.cluster.fs().setTimes(other, 1, -1);
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).containsExactly("00:05 z 1", "00:10 x 1", "00:20 y 1");
  }

  @Test
  void theFilesOfALoadTooLargeToListAreKnownUnderOtherNames() throws IOException {
    String value = "x".repeat(1 << 19);
    String[] records =
        IntStream.range(0, 130).mapToObj(i -> "00:10 s" + i + " " + value).toArray(String[]::new);
    Path large = feed.file("/in/a.csv", records);
    Path small = feed.file("/in/b.csv", "00:20 gone 1");
    feed.write("load --input /in").ok();
    assertThat(feed.cluster.fs().globStatus(new Path("saltload-work/t/*/*/*/records/*"))).isEmpty();
    feed.run("delete --id-value gone").ok();

    feed.cluster.fs().delete(large, false);
    Path grown = feed.file("/in/grown.csv", "00:20 gone 1", "00:30 z 1");
    assertThat(held(feed.write(FEED))).containsExactly("grown.csv");

    feed.cluster.fs().delete(grown, false);
    feed.cluster.fs().rename(small, new Path("/in/renamed.csv"));
    assertThat(feed.write(FEED).ok().number("loaded")).isZero();
  }

  @Test
  void aCopyOverAnOlderCopyRevertsNothing() throws IOException {
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 1");
    feed.write(FEED).ok();
    feed.file("/in/b.csv", "00:10 a 1", "00:20 b 1");
    feed.write(FEED).ok();
    feed.file("/in/a.csv", "00:10 a 1", "00:20 b 2", "00:30 c 1");
    feed.write(FEED).ok();
    feed.run("delete --id-value b c").ok();

    feed.file("/in/b.csv", "00:10 a 1", "00:20 b 2", "00:30 c 1");
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1");

    feed.file("/in/b.csv", "00:10 a 1", "00:20 b 2", "00:30 c 1", "00:40 d 1");
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:40 d 1");
  }

  @Test
  void aTouchMakesNoOldValueOfACopyKnown() throws IOException {
    for (String step : List.of("a 1", "b 2", "a 1", "b 1")) {
      feed.file("/in/" + step.charAt(0) + ".csv", "00:10 a 1", "00:20 k" + step.substring(1));
      feed.write(FEED).ok();
    }
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:20 k 1");
  }

  @Test
  void exportsThatGrowAndChangeAreNotHeldForAnOldOneWithoutAList() throws IOException {
    feed.file("/in/1.csv", "00:10 a 1", "00:20 b 1", "00:30 c 1");
    feed.write(FEED).ok();
    feed.run("clean --older-than 0s").ok();
    feed.file("/in/2.csv", "00:10 a 1", "00:20 b 2", "00:30 c 1");
    feed.write(FEED).ok();
    feed.file("/in/3.csv", "00:10 a 1", "00:15 late 1", "00:20 b 2", "00:30 c 3");
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:15 late 1", "00:20 b 2", "00:30 c 3");
  }
}

package io.saltload.write;

import static io.saltload.testing.MemoryFeed.held;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Run;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of one run that repeat and change the same records. */
class RivalFilesTest extends LandingSteps {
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
  void aSnapshotThatHasCaughtUpWithACorrectionLoadsBehindAStaleOne() throws IOException {
    load("day=1/a", "00:20 b 1");
    fix("00:20 b 2");
    deliver("day=2/a", "00:20 b 1");
    feed.file("/in/day=3/a.csv", "00:20 b 2");
    feed.write(FEED).ok();
    assertThat(feed.rows()).containsExactly("00:20 b 3 2");
  }

  @Test
  void snapshotsThatDifferOnlyInTheirFoldersLoadInTheirOrder() throws IOException {
    load("day=1/a", "00:10 a 1", "00:20 b 1");
    deliver("day=2/a", "00:10 a 1", "00:20 b 1");
    feed.file("/in/day=3/a.csv", "00:10 a 1", "00:20 b 2");
    feed.write(FEED + " --on-conflict last").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 3 1", "00:20 b 3 2");
  }
}

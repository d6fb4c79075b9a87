package io.saltload.write;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hourly folders, of which the second has a late record for the first. */
class LateRecordsTest {
  private final MemoryFeed feed = new MemoryFeed();

  @BeforeEach
  void deliver() throws IOException {
    feed.file("/r/00/p.csv", "00:10 a 1", "00:15 a bad");
    feed.file("/r/01/p.csv", "01:10 a 2", "00:20 a late");
  }

  private Run hours(int from, int to, String options) {
    return hours("/r/{HH}/*.csv", from, to, options);
  }

  private Run hours(String input, int from, int to, String options) {
    return feed.write(
        String.format(
            "backfill --parallel 1 --every 1h --input %s --from 2024-01-01T%02d:00 --to"
                + " 2024-01-01T%02d:00 %s",
            input, from, to, options));
  }

  private static List<Long> counts(Run run) {
    return Stream.of("read", "loaded", "duplicates", "rejected", "outsideWindow")
        .map(run::number)
        .collect(toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--only-new", "--replace"})
  void anHourByItselfDropsNoLateRecord(String options) throws IOException {
    hours(0, 1, options).ok();
    assertThat(counts(hours(1, 2, options).ok())).containsExactly(2L, 2L, 0L, 0L, 0L);
    assertThat(feed.rows())
        .containsExactly("00:10 a 1", "00:15 a bad", "00:20 a late", "01:10 a 2");
    assertThat(hours(0, 2, "--only-new").ok().json().has("loadId")).isFalse();
  }

  @Test
  void aCorrectedHourKeepsItsLateRows() throws IOException {
    hours(0, 1, "").ok();
    hours(1, 2, "").ok();
    feed.file("/r/00/p.csv", "00:10 a 3");
    assertThat(hours(0, 1, "--replace").ok().number("removed")).isEqualTo(1);
    assertThat(feed.rows()).containsExactly("00:10 a 3", "00:20 a late", "01:10 a 2");
    assertThat(hours(0, 1, "--replace").ok().text("status")).isEqualTo("already-loaded");
    assertThat(hours(0, 2, "--only-new").ok().text("status")).isEqualTo("empty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--allow-empty"})
  void lateRowsAloneReplaceNothing(String options) throws IOException {
    hours(0, 2, "").ok();
    feed.file("/r/00/p.csv", "07:10 a 3");
    hours(0, 1, "--replace " + options).exits(5);
    assertThat(feed.rows()).hasSize(4);
  }

  @Test
  void aReplaceOfBothHoursCountsEachRecordOnce() throws IOException {
    assertThat(counts(hours(0, 2, "--replace").ok())).containsExactly(4L, 4L, 0L, 0L, 0L);
    assertThat(feed.rows()).hasSize(4);
  }

  @Test
  void hoursShareADaysFileWithThoseBesideTheRange() throws IOException {
    feed.file("/d/01.csv", "00:10 a 1", "01:10 a 2", "02:10 a 3", "99:00 a 0");
    assertThat(counts(hours("/d/{dd}.csv", 1, 3, "--max-rejects 1").ok()))
        .containsExactly(4L, 2L, 0L, 1L, 1L);
    assertThat(hours("/d/{dd}.csv", 0, 1, "--max-rejects 1").ok().out).doesNotContain("repeats");
    assertThat(feed.rows()).hasSize(3);
  }

  @Test
  void aLateFileLoadsWithTheNextRunAndAHeldOneShows() throws IOException {
    hours(0, 1, "--only-new").ok();
    feed.file("/r/00/q.csv", "00:30 a late");
    feed.file("/r/00/p.csv", "00:10 a 1");
    Run run = hours(0, 2, "--only-new").exits(3);
    assertThat(run.each("filesHeld", "path")).containsExactly("mem:/r/00/p.csv");
    assertThat(run.number("loaded")).isEqualTo(3);
    assertThat(feed.rows()).hasSize(5);
  }

  @Test
  void aLateRowOutlivesItsFilesNameAndIsNotDeletedWithItsFileUnasked() throws IOException {
    hours(0, 2, "--only-new").ok();
    feed.cluster.fs().rename(new Path("/r/01/p.csv"), new Path("/r/01/q.csv"));
    feed.cluster.fs().delete(new Path("/r/00/p.csv"), false);
    feed.file("/r/00/mended.csv", "00:10 a 3");
    hours(0, 1, "--replace").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 3", "00:20 a late", "01:10 a 2");
    feed.cluster.fs().delete(new Path("/r/01"), true);
    feed.file("/r/00/mended.csv", "00:10 a 4");
    assertThat(hours(0, 1, "--replace").exits(5).text("error"))
        .contains("/r/01/", "--allow-missing");
    assertThat(hours(0, 1, "--replace --allow-missing").ok().number("removed")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{HHmm}", "{HH}{mm}", "{HH'15'}"})
  void aPatternTakesEveryMinuteOfItsHours(String pattern) throws IOException {
    MemoryFeed quarters = new MemoryFeed();
    quarters.file("/q/0015/a.csv", "00:15 a 1");
    quarters.file("/q/0115/a.csv", "01:15 a 2");
    quarters
        .write("backfill --from 2024-01-01 --to 2024-01-01T01:00 --input /q/" + pattern + "/*.csv")
        .ok();
    assertThat(quarters.rows()).containsExactly("00:15 a 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{YYYY}", "{yyyy}/{MM}/{DD}", "{yyyy-mm-dd}", "{dd}/{hh}"})
  void aPatternThatWouldMissFoldersIsRefused(String pattern) {
    assertThat(
            feed.write(
                    "backfill --allow-missing --from 2024-01-01 --to 2024-01-02 --input /r/"
                        + pattern)
                .exits(2)
                .text("error"))
        .contains("Cannot use the date pattern");
  }
}

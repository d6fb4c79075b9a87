package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Withdrawals of records that a file outside the input has had too. */
class SparedRowsTest extends LandingSteps {
  @Test
  void anUploadThatARunHasCaughtUnderAnotherNameSparesNothing() throws IOException {
    load("a", "00:10 a 1", "00:20 b 1", "00:30 c 1");
    load("upload", "00:10 a 1", "00:20 b 1");
    deliver("a", "00:10 a 1", "00:30 c 1");
    feed.write(FEED + " --on-change replace").ok();
    assertThat(feed.rows()).containsExactly("00:10 a 1", "00:30 c 1");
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
}

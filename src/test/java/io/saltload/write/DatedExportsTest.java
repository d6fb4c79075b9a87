package io.saltload.write;

import static io.saltload.testing.MemoryFeed.held;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that come again under other name=value folders. */
class DatedExportsTest extends LandingSteps {
  @Test
  void aChangeInTheSameFolderLoadsOverACorrection() throws IOException {
    load("site=n/a", "00:10 a 1", "00:20 b 1");
    fix("00:20 b 2");
    load("site=n/b", "00:20 b 3");
    assertThat(feed.rows()).contains("00:20 b n 3");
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
}

package io.saltload.stored;

import static io.saltload.stored.Fixture.FIRST;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;

/** What only the first release could leave behind, and what today's commands make of it. */
class FirstReleaseIT {
  private static final String LOAD = "load --time t --id id --input @";
  private static final String FIRST_DAY = " --replace --from 2024-01-01 --to 2024-01-02";

  private Fixture old;

  /** Loads a new file, with a record on the first day for each {@code id=value}. */
  private Run load(String more, String... records) throws IOException {
    file("new.csv", records);
    return old.run(LOAD + "new.csv" + more).ok();
  }

  private void file(String name, String... records) throws IOException {
    Sample.write(
        old.inputs(),
        name,
        Arrays.stream(records)
            .map(record -> "2024-01-01T08:00:00Z," + record.replace('=', ',') + "\n")
            .collect(joining("", "t,id,v\n", "")));
  }

  private Run repeat(int command, String more) {
    return old.run(old.commands.get(command).line + more);
  }

  private String idOf(int command) {
    return old.commands.get(command).loadId;
  }

  private List<String> values() throws IOException {
    return Mini.values(old.table());
  }

  @Test
  void aResumedLoadKeepsItsPlaceBeforeAReplace() throws Exception {
    old = Fixture.restore(FIRST, "built-before-replace");
    Mini.HBASE.flush(TableName.valueOf(old.table()));
    Mini.HBASE.compact(TableName.valueOf(old.table()), true);

    Run resumed = repeat(0, "").ok();

    assertThat(values()).containsExactly("a=2");
    assertThat(resumed.number("superseded")).isEqualTo(6);
  }

  @Test
  void theLaterOfTwoReplacesWinsWhicheverFinishesLast() throws IOException {
    old = Fixture.restore(FIRST, "built-replace");
    load(FIRST_DAY, "b=2", "c=2");

    repeat(0, "").ok();

    assertThat(values()).containsExactly("b=2", "c=2");
  }

  @Test
  void aFinishedReplaceNamesTheWritesOverIt() throws IOException {
    old = Fixture.restore(FIRST, "overwritten-replace");

    Run again = repeat(0, "").ok();

    assertThat(again.text("status")).isEqualTo("already-loaded");
    assertThat(again.text("laterWrites")).isEqualTo(idOf(1));
    assertThat(again.text("warnings")).contains(idOf(1), "--force");
    assertThat(values()).containsExactly("a=2");
    repeat(0, " --force").ok();
    assertThat(values()).containsExactly("a=1");
  }

  @Test
  void rowsThatItBroughtBackAreNotCalledVerified() throws IOException {
    old = Fixture.restore(FIRST, "brought-back");
    assertThat(values()).containsExactly("a=2", "b=1");

    old.run("verify --load-id %", idOf(2)).exits(4);
    assertThat(old.run("verify --load-id %", idOf(1)).exits(4).text("error"))
        .contains("cells from before it", "--force");

    repeat(1, "").exits(4);
    repeat(1, " --force").ok();
    assertThat(values()).containsExactly("a=2");
  }

  /** The fixture's load is stamped in the year 2100. */
  @Test
  void aWriteFollowsOneThatItStampedAhead() throws IOException {
    old = Fixture.restore(FIRST, "stamped-ahead");

    assertThat(load("", "a=next").text("warnings")).contains("clock that was ahead");

    assertThat(values()).containsExactly("a=next");
  }

  @Test
  void aSnapshotsCloneHasAHistoryOfItsOwn() throws Exception {
    old = Fixture.restore(FIRST, "known-files");
    String clone = old.namespace() + ":clone";
    String snapshot = Mini.newTable();
    Mini.HBASE.getAdmin().snapshot(snapshot, TableName.valueOf(old.table()));
    Mini.HBASE.getAdmin().cloneSnapshot(snapshot, TableName.valueOf(clone));
    load("", "b=1");
    file("fix.csv", "c=1");

    assertThat(Mini.load(clone, old.inputsUri() + "new.csv", "").ok().text("status"))
        .isEqualTo("loaded");
    Mini.load(clone, old.inputsUri() + "fix.csv", FIRST_DAY).ok();

    assertThat(Mini.values(clone)).containsExactly("c=1");
    assertThat(values()).containsExactly("a=1", "b=1");
    assertThat(old.run(LOAD + "new.csv").ok().json().getAsJsonArray("laterWrites")).isEmpty();
  }

  @Test
  void aFileThatTwoWindowsSharedIsNotLoadedOverALaterWrite() throws IOException {
    old = Fixture.restore(FIRST, "shared-file");
    load("", "a=2");

    Run again = repeat(0, "").ok();

    assertThat(again.text("status")).isEqualTo("already-loaded");
    assertThat(again.number("loaded")).isEqualTo(2);
    assertThat(values()).containsExactly("a=2", "b=1");
  }

  @Test
  void itsLoadsCannotBeUndone() throws IOException {
    old = Fixture.restore(FIRST, "known-files");

    assertThat(old.run("undo --load-id %", idOf(0)).exits(2).text("error")).contains("release 0.1");

    assertThat(old.scan()).isEqualTo(old.rows);
  }

  @Test
  void itsTableKeepsItsKeysBesideFoldersAndUnnamedColumns() throws IOException {
    old = Fixture.restore(FIRST, "named-folder");

    assertThat(repeat(0, "").exits(3).text("error")).contains("--century-start");
    assertThat(repeat(0, " --century-start 2000").ok().text("warnings"))
        .contains("site=", "keeps its keys");
    assertThat(old.scan()).isEqualTo(old.rows);
    old.run(old.commands.get(0).line.replace("--columns v", "--columns site --century-start 2000"))
        .ok();
    assertThat(Mini.contents(old.table()).values()).contains(Map.of("d:site", "a"));
  }
}

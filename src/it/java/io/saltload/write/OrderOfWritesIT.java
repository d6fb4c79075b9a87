package io.saltload.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.table.NewRow;
import io.saltload.table.SaltedTable;
import io.saltload.testing.At;
import io.saltload.testing.Driver;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Histories that once lost rows or brought them back, each with the result that it must have. */
class OrderOfWritesIT {
  private static final String FIRST_DAY = "--replace --from 2024-01-01 --to 2024-01-02";
  private final String table = Mini.newTable();
  @TempDir File folder;

  @BeforeEach
  void createTable() {
    Mini.run("create --table % --id id --buckets 2 --regions 1", table).ok();
  }

  /** Writes a record on the first day for each {@code id=value}. */
  private URI file(String name, String... records) throws IOException {
    return Sample.write(
        folder,
        name,
        Arrays.stream(records)
            .map(record -> "2024-01-01T08:00:00Z," + record.replace('=', ',') + "\n")
            .collect(joining("", "t,id,v\n", "")));
  }

  private List<String> values() throws IOException {
    return Mini.values(table);
  }

  private Run load(Driver driver, URI input, String more) {
    return driver.run("load --table % --input % " + Sample.OPTIONS + " " + more, table, input);
  }

  private void kill(String moment, URI input, String more) {
    assertThatThrownBy(() -> Mini.load(At.dies(moment), table, input, more))
        .isInstanceOf(At.Death.class);
  }

  @Test
  void aResumedLoadKeepsItsPlaceBeforeACorrection() throws Exception {
    URI early = file("early.csv", "a=1", "b=1");
    kill("after build", early, "");
    Mini.load(table, file("fix.csv", "a=2"), FIRST_DAY).ok();
    Mini.HBASE.compact(TableName.valueOf(table), true);

    Run resumed = Mini.load(table, early, "").ok();

    assertThat(values()).containsExactly("a=2");
    assertThat(resumed.number("superseded")).isEqualTo(6);
  }

  @Test
  void theLaterOfTwoCorrectionsWinsWhicheverFinishesLast() throws IOException {
    URI earlier = file("earlier.csv", "a=1", "b=1");
    kill("after build", earlier, FIRST_DAY);
    Mini.load(table, file("later.csv", "b=2", "c=2"), FIRST_DAY).ok();

    Mini.load(table, earlier, FIRST_DAY).ok();

    assertThat(values()).containsExactly("b=2", "c=2");
  }

  @Test
  void aFinishedCorrectionNamesTheWritesOverIt() throws IOException {
    URI correction = file("a.csv", "a=1");
    Mini.load(table, correction, FIRST_DAY).ok();
    String later = Mini.load(table, file("b.csv", "a=2"), "").ok().text("loadId");

    Run again = Mini.load(table, correction, FIRST_DAY).ok();

    assertThat(again.text("status")).isEqualTo("already-loaded");
    assertThat(again.text("laterWrites")).isEqualTo(later);
    assertThat(again.text("warnings")).contains(later, "--force");
    assertThat(values()).containsExactly("a=2");
    Mini.load(table, correction, FIRST_DAY + " --force").ok();
    assertThat(values()).containsExactly("a=1");
  }

  @Test
  void aWrongClockNeitherHidesNorIsHidden() throws IOException {
    load(Driver.AHEAD, file("ahead.csv", "a=ahead"), "").ok();
    put("a", "put");
    assertThat(values()).containsExactly("a=put");

    load(Driver.BEHIND, file("behind.csv", "a=behind"), "").ok();
    assertThat(values()).containsExactly("a=behind");
  }

  private void put(String id, String value) throws IOException {
    try (SaltedTable salted = SaltedTable.open(Mini.connection(), table)) {
      salted.put(NewRow.at(Instant.parse("2024-01-01T08:00:00Z"), id).set("v", value));
    }
  }

  @Test
  void aSnapshotsCloneHasAHistoryOfItsOwn() throws Exception {
    String clone = Mini.newTable();
    Mini.load(table, file("before.csv", "a=1"), "").ok();
    Admin admin = Mini.HBASE.getAdmin();
    admin.snapshot(clone, TableName.valueOf(table));
    admin.cloneSnapshot(clone, TableName.valueOf(clone));
    URI after = file("after.csv", "b=1");
    Mini.load(table, after, "").ok();

    assertThat(Mini.load(clone, after, "").ok().text("status")).isEqualTo("loaded");
    Mini.load(clone, file("fix.csv", "c=1"), FIRST_DAY).ok();

    assertThat(Mini.values(clone)).containsExactly("c=1");
    assertThat(values()).containsExactly("a=1", "b=1");
    assertThat(Mini.load(table, after, "").ok().json().getAsJsonArray("laterWrites")).isEmpty();
  }
}

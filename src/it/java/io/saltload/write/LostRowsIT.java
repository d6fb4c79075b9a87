package io.saltload.write;

import static io.saltload.write.SmallTable.DAY;
import static io.saltload.write.SmallTable.FAMILY;
import static io.saltload.write.SmallTable.VALUE;
import static io.saltload.write.SmallTable.csv;
import static io.saltload.write.SmallTable.load;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.Delete;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A missing cell is a mismatch, unless a write in force or a TTL accounts for it. */
class LostRowsIT {
  private final SmallTable table;

  LostRowsIT(@TempDir File folder) {
    table = new SmallTable(folder);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUndoneWriteAccountsForNothing(boolean replaced) throws IOException {
    table.create(replaced ? "--key-order id-first --cells packed" : "");
    String load = load(table.fileOf("a=1", "b=1"));
    String loadId = table.run(load).ok().text("loadId");
    Run clearing =
        table.run((replaced ? load(table.fileOf("a=2")) + " --replace " : "delete ") + DAY).ok();
    table.undo(clearing.text("loadId")).ok();
    table.verify(loadId).ok();

    table.truncate();
    table.verify(loadId).exits(4);
    table.run(load).exits(4);
  }

  @Test
  void deletedCellsThatAFamilyKeepsFailNoProof() throws IOException {
    table.create("--versions 3");
    table.alter("d", family -> family.setKeepDeletedCells(KeepDeletedCells.TRUE));
    String first = table.loaded("a=1", "b=1");
    table.undo(table.loaded("a=2", "c=2")).ok();
    String replace = table.run(load(table.fileOf("a=3")) + " --replace " + DAY).ok().text("loadId");
    String delete = table.run("delete " + DAY).ok().text("loadId");

    assertThat(table.verify(first).ok().number("hiddenRows")).isEqualTo(2);
    table.verify(replace).ok();
    table.undo(delete).ok();
    table.undo(replace).ok();
    assertThat(table.values()).containsExactly("a=1", "b=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--verify full", "--verify files"})
  void aRerunFindsOneLostCell(String proof) throws IOException {
    table.create("");
    String load = load(table.fileOf("a=1", "b=1", "c=1", "d=1", "e=1", "f=1")) + " " + proof;
    table.run(load).ok();
    table.run(load).ok();
    table.delete(new Delete(table.row("c")).addColumns(FAMILY, VALUE));
    table.run(load).exits(4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyNewNoticesThatItsFilesRowsAreGone(boolean restored) throws IOException {
    table.create(restored ? "--key-order id-first" : "");
    String load = load(table.fileOf("a=1", "b=1").resolve("."));
    table.run(load + " --only-new").ok();
    if (restored) {
      table.snapshot();
    }
    table.fileOf("c=1", "d=1");
    table.run(load + " --only-new").ok();
    if (restored) {
      table.restoreSnapshot();
    } else {
      table.truncate();
    }

    assertThat(table.run(load + " --only-new").exits(4).text("error")).contains("--force");
    table.run(load + " --force").ok();
    assertThat(table.values()).containsExactly("a=1", "b=1", "c=1", "d=1");
    assertThat(table.run(load + " --only-new").ok().text("status")).isEqualTo("empty");
  }

  @Test
  void onlyNewGoesOnAfterOneRowOfManyIsDeleted() throws IOException {
    table.create("");
    String onlyNew =
        load(table.fileOf("a=1", "b=1", "c=1", "d=1", "e=1", "f=1").resolve(".")) + " --only-new";
    table.run(onlyNew).ok();
    table.delete(new Delete(Mini.contents(table.name).keySet().iterator().next().getBytes(UTF_8)));
    assertThat(table.run(onlyNew).ok().text("status")).isEqualTo("empty");
    table.fileOf("g=1");
    assertThat(table.run(onlyNew).ok().number("loaded")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"--cells columns, 6", "--cells packed --key-order id-first, 2"})
  void verifyCountsWhatHasExpired(String layout, int cells) throws Exception {
    table.create("--ttl 1d " + layout);
    String load = load(table.fileOf("a=1", "b=1"));
    String loadId = table.run(load).ok().text("loadId");
    table.setTtl("d", 1);
    Clusters.await("the cells expire", () -> Mini.cells(table.name).isEmpty());

    assertThat(table.verify(loadId).ok().number("expired")).isEqualTo(cells);
    table.run(load).ok();
  }

  @Test
  void oneFamilysTtlAccountsForNoCellOfAnother() throws Exception {
    table.create("--family d --family m:ttl=1d");
    String loadId =
        table.run(load(table.fileOf("a=1", "b=1")) + " --columns t=m:t,id,v").ok().text("loadId");
    table.setTtl("m", 1);
    Clusters.await("the cells expire", () -> Mini.cells(table.name).size() == 4);
    assertThat(table.verify(loadId).ok().number("expired")).isEqualTo(2);

    table.delete(new Delete(table.row("a")).addColumns(FAMILY, VALUE));
    table.verify(loadId).exits(4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theHeadlineLeavesOutRowsThatLaterWritesHide(boolean replaced) throws IOException {
    table.create(replaced ? "--key-order id-first" : "");
    String load =
        load(table.file(csv("a=1") + "2024-03-02T08:00:00Z,b,1\n2024-03-03T08:00:00Z,c,1\n"));
    table.runAndKill("after build", load);
    table.run((replaced ? load(table.fileOf("d=2")) + " --replace " : "delete ") + DAY).ok();

    assertThat(table.runForText(load).ok().out).contains("Loaded and verified 2 rows");
    assertThat(table.values()).contains("b=1", "c=1").doesNotContain("a=1");
    Run again = table.run(load).ok();
    assertThat(again.number("hiddenRows")).isEqualTo(1);
    assertThat(table.verify(again.text("loadId")).ok().number("hiddenRows")).isEqualTo(1);
  }
}

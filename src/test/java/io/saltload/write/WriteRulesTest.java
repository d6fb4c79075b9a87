package io.saltload.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.MemoryCommands;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.TableLayout;
import io.saltload.proof.receipt.Digests;
import io.saltload.testing.At;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.memory.MemoryCluster;
import io.saltload.testing.memory.MemoryTable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Short histories, in memory, of what the model does not play: types, landing folders, backfills
 * and clean.
 */
class WriteRulesTest {
  private static final String DAY = " --from 2024-01-01 --to 2024-01-02";
  private static final String LOAD = "load --time t --columns v --input ";

  private final MemoryCluster cluster = new MemoryCluster();
  private final MemoryTable table = cluster.table("t");
  private int files;

  @BeforeEach
  void createTable() {
    run("create --id id --buckets 1 --regions 1").ok();
  }

  private Run run(String line) {
    return MemoryCommands.run(cluster, line + " --table t");
  }

  /** Writes a record for each {@code DAY:id=value}. */
  private String file(String path, String... records) throws IOException {
    cluster.write(
        path,
        Arrays.stream(records)
            .map(record -> "2024-01-0" + record.replaceAll("[:=]", ",") + "\n")
            .collect(joining("", "t,id,v\n", "")));
    return path;
  }

  private Run load(String options, String... records) throws IOException {
    return run(LOAD + file("/in/" + files++ + ".csv", records) + " " + options);
  }

  private Run undo(Run write) {
    return run("undo --load-id " + write.ok().text("loadId"));
  }

  private String types() throws IOException {
    return TableLayout.storedIn(table.require()).orElseThrow().cells().types().toString();
  }

  private Result firstRow() throws IOException {
    try (ResultScanner rows = table.open(new Scan())) {
      return rows.next();
    }
  }

  private void deleteFirstRow() throws IOException {
    table.send(List.of(new Delete(firstRow().getRow())));
  }

  @Test
  void anUndoGivesAColumnTheTypeThatItHadBefore() throws IOException {
    undo(load("--types v=int", "1:a=1")).ok();
    assertThat(types()).isEmpty();
    load("--types v=long", "1:a=2").ok();
    Run delete = run("delete" + DAY);
    undo(load("--types v=int", "2:a=3")).ok();

    assertThat(types()).isEqualTo("v=long");
    assertThat(undo(delete).ok().number("restored")).isEqualTo(1);
  }

  @Test
  void aTypeGoesWithTheLastLoadThatUsedIt() throws IOException {
    Run typed = load("--types v=int", "1:a=1");
    Run plain = load("", "2:a=2");
    undo(typed).ok();
    assertThat(types()).isEqualTo("v=int");
    undo(plain).ok();
    assertThat(types()).isEmpty();
  }

  @Test
  void anUndoLeavesAnotherClientsValueWhoseHashIsNearlyItsOwn() throws IOException {
    byte[] theirs =
        IntStream.iterate(0, i -> i + 1)
            .mapToObj(i -> Bytes.toBytes("v" + i))
            .filter(
                value ->
                    (short) Digests.of(value, 0, value.length)
                        == (short) Digests.of(Bytes.toBytes("1"), 0, 1))
            .findFirst()
            .orElseThrow();
    Run first = load("", "1:a=1").ok();
    byte[] key = firstRow().getRow();
    table.send(List.of(new Put(key).addColumn(Bytes.toBytes("d"), Bytes.toBytes("v"), theirs)));
    undo(load("", "1:a=2").ok()).ok();

    undo(first).ok();

    assertThat(firstRow().value()).isEqualTo(theirs);
  }

  @Test
  void noTypeChangesUnderAnUndo() throws IOException {
    load("", "1:a=text").ok();
    List<String> undo =
        Run.words("undo --table t --load-id %", run("delete" + DAY).ok().text("loadId"));
    At retype =
        new At(
            "before commit",
            () ->
                assertThat(load("--types v=int", "2:a=1").exits(2).text("error"))
                    .contains("undo-"));

    MemoryCommands.run(cluster, retype, undo).ok();
    assertThat(retype.wasReached()).isTrue();
    assertThat(types()).isEmpty();
  }

  @Test
  void aResumedLoadThatFailsBringsBackNoDeletedRow() throws IOException {
    String load = LOAD + file("/in/a.csv", "1:gone=1", "2:lost=2");
    assertThatThrownBy(
            () ->
                MemoryCommands.run(
                    cluster, At.dies("after commit"), Run.words(load + " --table t")))
        .isInstanceOf(At.Death.class);
    String delete = run("delete" + DAY).ok().text("loadId");
    table.majorCompact();
    deleteFirstRow();

    run(load).exits(4);

    run("verify --load-id " + delete).ok();
  }

  @Test
  void aLandingFolderGoesOnAfterAClientHasDeletedItsLatestLoad() throws IOException {
    file("/landing/a.csv", "1:a=1");
    run(LOAD + "/landing --only-new").ok();
    deleteFirstRow();
    file("/landing/b.csv", "2:b=1");
    assertThat(run(LOAD + "/landing --only-new").ok().number("loaded")).isEqualTo(1);
  }

  @Test
  void aLandingFolderNoticesATruncateBehindALaterLoad() throws IOException {
    file("/landing/a.csv", "1:a=1");
    String lost = run(LOAD + "/landing --only-new").ok().text("loadId");
    table.truncate();
    run(LOAD + file("/landing/b.csv", "2:b=1")).ok();

    assertThat(run(LOAD + "/landing --only-new").exits(4).text("error")).contains(lost, "--force");
    run(LOAD + "/landing --force").ok();
    assertThat(run(LOAD + "/landing --only-new").ok().text("status")).isEqualTo("empty");
  }

  @Test
  void anotherDaysFileEmptiesNoWindowOfABackfill() throws IOException {
    load("", "1:a=old", "2:b=old").ok();
    file("/days/01.csv", "2:b=new");
    file("/days/02.csv", "2:b=new");
    String backfill =
        "backfill --time t --columns v --input /days/{dd}.csv --replace --parallel 1 --from"
            + " 2024-01-01 --to 2024-01-03";

    for (String excuse : List.of("", " --allow-empty")) {
      assertThat(run(backfill + excuse).exits(5).text("error")).contains("01.csv", "other windows");
    }
    assertThat(run(backfill + " --allow-missing").ok().number("removed")).isZero();
    assertThat(run("verify").ok().number("rows")).isEqualTo(2);
  }

  @Test
  void sumsProveALoadThatAnUndoRestoredAfterClean() throws IOException {
    String id = load("", "1:a=1", "1:b=1", "1:c=1").ok().text("loadId");
    undo(run("delete" + DAY)).ok();
    run("clean --older-than 0s").ok();

    assertThat(run("verify --load-id " + id).ok().number("rows")).isEqualTo(3);
    deleteFirstRow();
    run("verify --load-id " + id).exits(4);
  }

  @Test
  void aRerunThatIsBeyondProofSaysSoUnlessTooFewCellsAreLeft() throws IOException {
    String again = LOAD + file("/a.csv", "1:a=1", "1:b=1", "1:c=1");
    run(again).ok();
    load("", "1:a=2").ok();
    run("clean --older-than 0s").ok();

    Run undecided = run(again).ok();
    assertThat(List.of(undecided.text("status"), undecided.text("verified")))
        .containsExactly("already-loaded", "false");
    table.send(
        List.of(new Delete(new KeyLayout(1, List.of("id")).key(Sample.START, List.of("b")))));
    run(again).exits(4);
  }

  @Test
  void aLandingFolderNoticesALossBetweenTwoLoads() throws IOException {
    file("/landing/a.csv", "1:a=1");
    run(LOAD + "/landing --only-new").ok();
    file("/landing/b.csv", "2:b=1");
    String lost = run(LOAD + "/landing --only-new").ok().text("loadId");
    table.send(
        List.of(
            new Delete(
                new KeyLayout(1, List.of("id")).key(Sample.START + 86_400_000, List.of("b")))));
    table.majorCompact();
    run(LOAD + file("/landing/c.csv", "3:c=1")).ok();
    assertThat(run(LOAD + "/landing --only-new").exits(4).text("error")).contains(lost);
  }

  @Test
  void aWindowThatWaitsBringsBackNoDeletedRow() throws IOException {
    file("/days/01.csv", "1:gone=1", "1:kept=1");
    file("/days/02.csv", "2:b=1", "2:b=2");
    String backfill =
        "backfill --time t --columns v --input /days/{dd}.csv --replace --parallel 1 --from"
            + " 2024-01-01 --to 2024-01-03";
    assertThatThrownBy(
            () ->
                MemoryCommands.run(
                    cluster, At.dies("before commit"), Run.words(backfill + " --table t")))
        .isInstanceOf(At.Death.class);
    run("delete --id-value gone").ok();
    run(backfill).exits(3);
    assertThat(run("verify").ok().number("rows")).isEqualTo(1);
  }

  @Test
  void anUndoStaysProvedWhileALaterOneOfTheSameCellsIsUnfinished() throws IOException {
    undo(load("", "1:a=1")).ok();
    String first = run("status").each("history", "loadId").get(0);
    List<String> second =
        Run.words("undo --table t --load-id %", load("", "1:a=2").ok().text("loadId"));
    assertThatThrownBy(() -> MemoryCommands.run(cluster, At.dies("after commit"), second))
        .isInstanceOf(At.Death.class);
    run("verify --load-id " + first).ok();
  }
}

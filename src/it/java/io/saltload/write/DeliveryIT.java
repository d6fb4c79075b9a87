package io.saltload.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.internal.key.KeyLayout;
import io.saltload.testing.At;
import io.saltload.testing.Driver;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A write deletes only on the evidence of a whole delivery, and loads each record once. */
@Tag("slow")
class DeliveryIT {
  private static final String RANGE = "--from 2024-01-01 --to 2024-01-03";
  private final String table = Mini.newTable();
  @TempDir File folder;

  @BeforeEach
  void createTable() {
    Mini.run("create --table % --id id --buckets 2 --regions 1", table).ok();
  }

  /** Writes a record for each {@code DAY:id=value}. */
  private void file(String name, String... records) throws IOException {
    Sample.write(
        folder,
        name,
        Arrays.stream(records)
            .map(
                record -> "2024-01-0" + record.replace(":", "T08:00:00Z,").replace('=', ',') + "\n")
            .collect(joining("", "t,id,v\n", "")));
  }

  private Run run(String command, String inputs, String more) {
    return Mini.run(
        command
            + " --table % --input "
            + inputs.replace("@", folder.toURI().toString())
            + " "
            + Sample.OPTIONS
            + " "
            + more,
        table);
  }

  @ParameterizedTest
  @CsvSource({
    "load,@east/2024-01-01.csv @west/2024-01-01.csv,--allow-empty",
    "load,@east @west,--allow-empty",
    "load,'@{east,west}/2024-01-01.csv',--allow-empty",
    "backfill,@east/{yyyy-MM-dd}.csv @west/{yyyy-MM-dd}.csv,--allow-missing"
  })
  void aCorrectionThatLacksAnInputChangesNoRow(String command, String inputs, String excuse)
      throws IOException {
    String window = "--replace --from 2024-01-01 --to 2024-01-02 ";
    file("east/2024-01-01.csv", "1:east=1");
    file("west/2024-01-01.csv", "1:west=1");
    run(command, inputs, window).ok();
    file("east/2024-01-01.csv", "1:east=22");
    Files.delete(new File(folder, "west/2024-01-01.csv").toPath());

    for (String more : List.of("", excuse)) {
      assertThat(run(command, inputs, window + more).exits(5).text("error"))
          .contains("west")
          .doesNotContain("--allow");
    }

    assertThat(Mini.values(table)).containsExactly("east=1", "west=1");
  }

  @Test
  void aPartWithNoByteIsNoEvidence() throws IOException {
    file("east.csv", "1:east=1");
    Sample.write(folder, "west.csv", "");
    assertThat(run("load", "@east.csv @west.csv", RANGE + " --replace").exits(5).text("error"))
        .contains("west.csv has no byte");
  }

  @Test
  void aWindowThatAKilledBackfillNeverReachedKeepsItsPlace() throws IOException {
    file("2024-01-01.csv", "1:a=1");
    file("2024-01-02.csv", "2:b=1");
    List<String> words =
        Run.words(
            "backfill --table % --input % --parallel 1 " + RANGE + " " + Sample.OPTIONS,
            table,
            folder.toURI() + "{yyyy-MM-dd}.csv");
    assertThatThrownBy(() -> Driver.ON_TIME.run(At.dies("before build"), words))
        .isInstanceOf(At.Death.class);
    file("fix.csv", "2:c=2");
    String correction =
        run("load", "@fix.csv", "--replace --from 2024-01-02 --to 2024-01-03").ok().text("loadId");
    Driver.ON_TIME.run(At.never(), words).ok();
    assertThat(Mini.values(table)).containsExactly("a=1", "c=2");

    try (Table raw = Mini.table(table)) {
      raw.delete(
          new Delete(new KeyLayout(2, List.of()).key(Sample.START + 8 * 3_600_000, List.of("a"))));
    }
    assertThat(Driver.ON_TIME.run(At.never(), words).exits(4).text("error"))
        .contains(correction)
        .doesNotContain("--force");
  }

  @Test
  void aWindowWithNoFileStaysAsItIs() throws IOException {
    file("old.csv", "1:a=old", "2:b=old");
    run("load", "@old.csv", "").ok();
    file("2024-01-02.csv", "2:c=new");

    assertThat(
            run("backfill", "@{yyyy-MM-dd}.csv", RANGE + " --replace")
                .exits(5)
                .each("windows", "status"))
        .containsExactly("failed", "skipped");
    run("backfill", "@{yyyy-MM-dd}.csv", RANGE + " --replace --allow-missing").ok();

    assertThat(Mini.values(table)).containsExactly("a=old", "c=new");
  }

  @Test
  void aLateRecordStaysForAsLongAsItIsDelivered() throws IOException {
    file("2024-01-01.csv", "1:a=1");
    file("2024-01-02.csv", "1:late=1", "2:b=1");
    run("backfill", "@{yyyy-MM-dd}.csv", RANGE).ok();

    Run correction = run("backfill", "@{yyyy-MM-dd}.csv", RANGE + " --replace").ok();
    assertThat(List.of(correction.number("loaded"), correction.number("removed")))
        .containsExactly(3L, 0L);
    assertThat(Mini.values(table)).containsExactly("a=1", "b=1", "late=1");

    file("2024-01-02.csv", "2:b=1");
    assertThat(run("backfill", "@{yyyy-MM-dd}.csv", RANGE + " --replace").ok().number("removed"))
        .isEqualTo(1);
    assertThat(Mini.values(table)).containsExactly("a=1", "b=1");
  }

  @Test
  void aCorrectingBackfillDeletesOnlyOnceEveryWindowIsVerified() throws IOException {
    file("old.csv", "1:gone=old", "1:late=old");
    run("load", "@old.csv", "").ok();
    file("2024-01-01.csv", "1:a=1");
    file("2024-01-02.csv", "2:b=1", "x:late=1");

    run("backfill", "@{yyyy-MM-dd}.csv", RANGE + " --replace").exits(3);
    assertThat(Mini.values(table)).contains("gone=old", "late=old");

    file("2024-01-02.csv", "2:b=1", "1:late=11");
    run("backfill", "@{yyyy-MM-dd}.csv", RANGE + " --replace").ok();
    assertThat(Mini.values(table)).containsExactly("a=1", "b=1", "late=11");
  }

  @Test
  void windowsThatShareAFileLoadEachRecordOnce() throws IOException {
    file("2024-01-01.csv", "1:a=1", "1:b=1");

    Run run =
        run("backfill", "@{yyyy-MM-dd}.csv", "--from 2024-01-01 --to 2024-01-02 --every 4h").ok();

    assertThat(run.number("loaded")).isEqualTo(2);
    assertThat(run.each("windows", "loaded")).containsExactly("0", "0", "2", "0", "0", "0");
    assertThat(Mini.values(table)).containsExactly("a=1", "b=1");
  }

  @Test
  void aFileThatIsStillOpenIsNotLoaded() throws IOException {
    FileSystem fs = Mini.HBASE.getTestFileSystem();
    Path file = new Path("/in/" + table + ".csv");
    try (FSDataOutputStream out = fs.create(file)) {
      out.write("t,id,v\n2024-01-01,a,12".getBytes(UTF_8));
      ((HdfsDataOutputStream) out).hsync(EnumSet.of(HdfsDataOutputStream.SyncFlag.UPDATE_LENGTH));

      assertThat(run("load", file.toString(), "").exits(1).text("error"))
          .contains(file.toString(), "still open");
      assertThat(Mini.values(table)).isEmpty();
      out.write("34\n".getBytes(UTF_8));
    }
    run("load", file.toString(), "").ok();
    assertThat(Mini.values(table)).containsExactly("a=1234");
  }

  @Test
  void aFileThatIsBeingCopiedIsWaitedFor() throws IOException {
    file("in/a.csv", "1:a=1");
    file("in/b.csv._COPYING_", "1:b=cut");

    assertThat(run("load", "@in", "").exits(1).text("error")).contains("b.csv._COPYING_");
    run("load", "@in", RANGE + " --replace").exits(1);
    run("load", "@in", "--allow partial-input").ok();

    assertThat(Mini.values(table)).containsExactly("a=1");
  }
}

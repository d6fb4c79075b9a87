package io.saltload.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.table.SaltedTable;
import io.saltload.testing.At;
import io.saltload.testing.AwkwardTable;
import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class SourceTableIT {
  private static final String PATTERN =
      "--key-pattern \\d+-(?<ms>\\d+)-(?<n>\\d+) --time ms --id n";
  private final String source = Mini.newTable();
  private final String target = Mini.newTable();
  @TempDir File folder;

  private Run copy(@Nullable At at, String more) {
    return Mini.run(at, "load --table % --source-table % --json " + more, target, source);
  }

  private Run copy(String more) {
    return copy(null, more);
  }

  private Sample fillSource() throws IOException {
    Sample sample = Sample.minutes(0, 60, "v");
    Mini.load(source, sample.writeTo(folder, "a.csv"), "--regions 3").ok();
    return sample;
  }

  private void createPlainSource() throws IOException {
    Mini.HBASE
        .createTable(TableName.valueOf(source), new byte[][] {{'c'}}, new byte[][] {{'2'}})
        .close();
  }

  private void writeToSource(int minute, String value) throws IOException {
    Sample one = Sample.minutes(minute, minute + 1, value);
    Mini.load(source, one.writeTo(folder, value + minute + ".csv"), "--mode put").ok();
  }

  private void assertCaughtUp() throws IOException {
    assertThat(Mini.cells(target)).isEqualTo(Mini.cells(source));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--id site,unit;--key-order id-first --cells packed --verify files",
        "--id site,unit --key-order id-first --cells packed;--cells columns --mode put",
        "--cells columns;--cells packed"
      })
  void aCopyEqualsALoadOfTheSameFiles(String from, String to) throws IOException {
    String ids = from.startsWith("--id") ? "--id site,unit " : "";
    Run run =
        Mini.run(
                "load --table % --source-table % --buckets 4 --regions 1 --json " + to,
                target,
                AwkwardTable.create(folder, from))
            .ok();
    assertThat(List.of(run.number("read"), run.number("loaded")))
        .containsOnly((long) AwkwardTable.ROWS);
    assertThat(run.text("verified")).isEqualTo("true");
    assertThat(Mini.cells(target))
        .containsExactlyElementsOf(Mini.cells(AwkwardTable.create(folder, ids + to)));
  }

  @Test
  void settingsForASecondFamilyMoveNoColumn() throws IOException {
    String awkward = AwkwardTable.create(folder, "--id site,unit");
    Mini.run(
            "load --table % --source-table % --buckets 4 --regions 1 --family raw:versions=3",
            target, awkward)
        .ok();
    assertThat(Mini.cells(target))
        .isEqualTo(Mini.cells(awkward))
        .anyMatch(cell -> cell.contains(" raw:note="));
  }

  @Test
  void aRenamedFamilyKeepsItsSettings() throws IOException {
    Mini.load(
            source, Sample.minutes(0, 5, "v").writeTo(folder, "a.csv"), "--regions 1 --versions 7")
        .ok();
    copy("--regions 1 --family x --allow latest-versions").ok();
    try (Table table = Mini.table(target)) {
      assertThat(table.getDescriptor().getColumnFamilies())
          .extracting(family -> family.getNameAsString() + "=" + family.getMaxVersions())
          .containsExactly("x=7");
    }
  }

  @Test
  void saysWhatACopyCannotKeep() throws IOException {
    createPlainSource();
    Mini.put(source, "k", "c:t", "2024-01-01");
    Mini.put(source, "k", "c:\\xFE", "\\xFF");
    Mini.put(source, "k", "c:binary", "\\xFF");
    String other = "load --table % --source-table % --regions 1 --time t --allow no-keys ";
    assertThat(Mini.run(other + "--cells packed", Mini.newTable(), source).exits(3).err)
        .contains("is not text");
    assertThat(Mini.run(other + "--id binary", Mini.newTable(), source).exits(3).err)
        .contains("must be UTF-8");
    assertThat(copy("--time t --regions 1").exits(2).text("error")).contains("--allow no-keys");

    Mini.run("create --table % --id site,unit --regions 1 --family d --family raw", target + "b")
        .ok();
    assertThat(
            Mini.run(
                    "load --table % --source-table % --json",
                    target + "b", AwkwardTable.create(folder, "--id site,unit"))
                .ok()
                .text("warnings"))
        .contains("keeps the column types");
  }

  @Test
  void givesIdsToATableThatWasLoadedWithoutThem() throws IOException {
    Sample sample = Sample.minutes(0, 60, "v");
    Mini.run(
            "load --table % --input % --time t --buckets 7 --regions 1",
            source, sample.writeTo(folder, "a.csv"))
        .ok();
    List<String> before = Mini.cells(source);
    copy("--id id").ok();
    assertThat(Mini.contents(target)).isEqualTo(sample.rows);
    assertThat(Mini.cells(source)).isEqualTo(before);
  }

  @Test
  void saltsPlainTimestampKeys() throws IOException {
    createPlainSource();
    Mini.put(source, "1700000000000", "c:sensor", "s1");
    assertThat(copy("").exits(2).text("error")).contains("--key-pattern");
    copy("--key-pattern (?<ms>\\d+) --time ms --id sensor").ok();
    assertThat(Mini.cells(target))
        .containsExactly(
            "07-1700000000000-s1 c:ms=1700000000000", "07-1700000000000-s1 c:sensor=s1");
  }

  @Test
  void resaltsRandomSaltsAndKeepsTheRowsThatDoNotFit() throws IOException {
    createPlainSource();
    Mini.put(source, "37-1700000000000-12", "c:v", "a");
    Mini.put(source, "05-1700000000000-12", "c:v", "a");
    Mini.put(source, "11-1700000001000-13", "c:v", "\\xFF");
    Mini.put(source, "stray", "c:v", "kept");
    assertThat(copy(PATTERN).exits(3).text("error")).contains(source, "stray", "--key-pattern");

    Run run = copy(PATTERN + " --max-rejects 1").ok();
    assertThat(Stream.of("read", "loaded", "duplicates", "rejected").map(run::number))
        .containsExactly(4L, 2L, 1L, 1L);
    try (SaltedTable table = SaltedTable.open(Mini.connection(), target)) {
      assertThat(
              table
                  .get(Instant.ofEpochMilli(1_700_000_001_000L), "13")
                  .orElseThrow()
                  .cells()
                  .get("c:v"))
          .containsExactly(0xFF);
    }
    try (InputStream rejects =
        Mini.HBASE.getTestFileSystem().open(Mini.workFiles(target, "rows.jsonl").get(0))) {
      assertThat(new String(rejects.readAllBytes(), UTF_8)).contains("stray", "kept");
    }
  }

  @Test
  void catchesUpWithPutsAndWithAReplaceWithDeletes() throws IOException {
    Sample sample = fillSource();
    Run first = copy(new At("after build", () -> writeToSource(60, "late")), "").ok();
    assertThat(first.text("warnings")).contains("has been written to since");
    assertThat(Mini.contents(target)).isEqualTo(sample.rows);

    assertThat(copy("").ok().text("status")).isEqualTo("loaded");
    assertCaughtUp();
    assertThat(copy("").ok().text("status")).isEqualTo("already-loaded");

    Mini.run("delete --table % --id-value s1 --from 2024-01-01T00:30", source).ok();
    Run replace = copy("--replace --from 2024-01-01T00:30 --to 2024-01-02").ok();
    assertThat(replace.number("removed")).isEqualTo(4);
    assertCaughtUp();
    Mini.run("undo --table % --load-id %", target, replace.text("loadId")).ok();
    assertThat(Mini.contents(target)).hasSize(61);
  }

  @ParameterizedTest
  @CsvSource({"before build,true", "after build,true", "after commit,true", "after commit,false"})
  void resumesAfterAKill(String moment, boolean sourceChanges) throws IOException {
    fillSource();
    assertThatThrownBy(() -> copy(At.dies(moment), "--regions 2")).isInstanceOf(At.Death.class);
    if (sourceChanges) {
      writeToSource(5, "changed");
    }
    Run resumed = copy("--regions 2").ok();
    // A build from before the change is committed as it is, and the result says so.
    if (resumed.out.contains("has been written to since")) {
      copy("--regions 2").ok();
    }
    assertCaughtUp();
    assertThat(copy("--regions 2").ok().text("status")).isEqualTo("already-loaded");
  }

  @Test
  void writesAndASplitWhileTheSourceIsReadFailNothing() throws Exception {
    Sample sample = Sample.minutes(0, 3000, "v");
    Mini.load(source, sample.writeTo(folder, "a.csv"), "--regions 3").ok();
    List<String> keys = List.copyOf(sample.rows.keySet());
    AtomicBoolean copied = new AtomicBoolean();
    FutureTask<Integer> writer =
        new FutureTask<>(
            () -> {
              int writes = 0;
              while (writes < 20 || !copied.get()) {
                Mini.put(source, keys.get(writes * 997 % keys.size()), "d:v", "w" + writes);
                if (++writes == 10) {
                  Mini.split(source, "50");
                }
              }
              return writes;
            });
    try {
      At start = new At("before build", () -> new Thread(writer).start());
      assertThat(copy(start, "--regions 2").ok().number("loaded")).isEqualTo(3000);
    } finally {
      copied.set(true);
    }
    writer.get();

    copy("--regions 2").ok();
    assertCaughtUp();
  }

  @Test
  void aHalfCommittedCopyOfRowsThatAreGoneIsTakenBack() throws IOException {
    fillSource();
    Faults.failAfter(target, Faults.Operation.BULK_LOAD, 0);
    copy("--regions 2").exits(1);
    Faults.mend(target);
    assertThat(Mini.contents(target)).isNotEmpty().hasSizeLessThan(60);
    Mini.run("delete --table % --to 2024-01-01T00:40", source).ok();

    assertThat(copy("--regions 2").ok().number("loaded")).isEqualTo(20);
    assertCaughtUp();
  }

  @Test
  void aBackfillCopiesWindowByWindow() throws IOException {
    Mini.load(
            source,
            Sample.minutes(0, 130, "v").writeTo(folder, "a.csv"),
            "--key-order id-first --regions 2")
        .ok();
    Run run =
        Mini.run(
                "backfill --table % --source-table % --from 2024-01-01 --to 2024-01-01T02:00"
                    + " --every 1h --regions 2 --json",
                target, source)
            .ok();
    assertThat(run.each("windows", "read")).containsExactly("60", "60");
    assertThat(Mini.contents(target)).isEqualTo(Sample.minutes(0, 120, "v").rows);
  }

  @Test
  void refusesWhatCannotBeASource() throws IOException {
    assertThat(copy("").exits(2).text("error")).contains("does not exist");
    fillSource();
    assertThat(copy(PATTERN).exits(2).text("error")).contains("has a layout");
    assertThat(copy("--only-new").exits(2).text("error")).contains("--source-table");
    assertThat(Mini.run("load --table % --source-table %", source, source).exits(2).err)
        .contains("only read");
    assertThat(Mini.exists(target)).isFalse();
  }
}

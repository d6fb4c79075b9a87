package io.saltload.write;

import static io.saltload.write.SmallTable.DAY;
import static io.saltload.write.SmallTable.FAMILY;
import static io.saltload.write.SmallTable.VALUE;
import static io.saltload.write.SmallTable.load;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Delete;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An undo brings back only what would still be there, and only from files that are whole. */
@Tag("slow")
class UndoLimitsIT {
  private final SmallTable table;

  UndoLimitsIT(@TempDir File folder) {
    table = new SmallTable(folder);
  }

  private void putRow(String id, long timestamp, String value) throws IOException {
    String key = table.key(id);
    table.put(key, "id", timestamp, id);
    table.put(key, "v", timestamp, value);
  }

  @ParameterizedTest
  @CsvSource({"--cells columns, false", "--cells packed --key-order id-first, true"})
  void aRowThatAnotherClientDeletedStaysGone(String layout, boolean compacted) throws IOException {
    table.create(layout);
    table.loaded("a=1", "b=1");
    String over = table.loaded("a=2", "b=2");
    table.delete(new Delete(table.row("a")));
    if (compacted) {
      table.compact();
    }
    table.undo(over).ok();
    assertThat(table.values()).containsExactly("b=1");
  }

  @Test
  void aCellThatAnotherClientDeletedStaysGone() throws IOException {
    table.create("");
    table.loaded("a=1", "b=1");
    String replace = table.run(load(table.fileOf("a=2")) + " --replace " + DAY).ok().text("loadId");
    table.delete(new Delete(table.row("a")).addColumns(FAMILY, VALUE));
    table.undo(replace).ok();
    assertThat(table.values()).containsExactly("a=", "b=1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCellWhoseTtlHasPassedStaysGone(boolean deleted) throws IOException {
    table.create("--ttl 1d");
    putRow("a", System.currentTimeMillis() - Duration.ofHours(2).toMillis(), "old");
    putRow("b", System.currentTimeMillis() - Duration.ofMinutes(2).toMillis(), "young");
    String write =
        table.run(deleted ? "delete " + DAY : load(table.fileOf("a=2", "b=2"))).ok().text("loadId");
    table.setTtl("d", 3600);
    table.undo(write).ok();
    assertThat(table.values()).containsExactly("b=young");
  }

  @Test
  void aRestoredCellExpiresWhenTheOriginalWouldHave() throws Exception {
    table.create("--ttl 1h --versions 3");
    Instant expiry = Instant.now().plusSeconds(12);
    long written = expiry.minus(Duration.ofHours(1)).toEpochMilli();
    putRow("a", written, "old");
    putRow("b", written, "old");
    table.undo(table.loaded("a=2", "b=2")).ok();
    table.undo(table.loaded("b=3")).ok();
    List<String> restored = table.values();
    // On a slow machine they have expired already.
    if (Instant.now().isBefore(expiry.minusSeconds(1))) {
      assertThat(restored).containsExactly("a=old", "b=old");
    }

    Clusters.await("their life is over", () -> Instant.now().isAfter(expiry.plusSeconds(1)));
    assertThat(table.values()).isEmpty();
    table.compact();
    assertThat(table.values()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {".*/receipts/\\d+", ".*/saved-[^/]*/\\d+", ".*/saved-[^/]*/index.json"})
  void aDamagedFileRefusesTheUndo(String path) throws IOException {
    table.create("");
    table.loaded("a=1", "b=1", "c=1");
    byte[] anothers = read(largestFile(table.loaded("a=2", "b=2", "c=2"), path));
    String last = table.loaded("a=3", "b=3", "c=3", "d=3");
    Path file = largestFile(last, path);
    byte[] whole = read(file);
    byte[] flipped = whole.clone();
    flipped[whole.length / 2] ^= 1;

    for (byte[] damaged :
        List.of(flipped, Arrays.copyOf(whole, whole.length / 2), new byte[0], anothers)) {
      if (Arrays.equals(damaged, whole)) {
        continue;
      }
      write(file, damaged);
      assertThat(table.undo(last).exits(2).text("error"))
          .contains("damaged")
          .doesNotContain("Exception");
      assertThat(table.values()).containsExactly("a=3", "b=3", "c=3", "d=3");
    }
    write(file, whole);
    table.undo(last).ok();
    assertThat(table.values()).containsExactly("a=2", "b=2", "c=2");
  }

  private Path largestFile(String loadId, String pattern) throws IOException {
    Path[] files =
        Mini.workFiles(table.name, "/" + loadId + "/").stream()
            .filter(file -> file.toString().matches(pattern))
            .toArray(Path[]::new);
    return Arrays.stream(Mini.HBASE.getTestFileSystem().listStatus(files))
        .max(Comparator.comparingLong(FileStatus::getLen))
        .orElseThrow()
        .getPath();
  }

  private static byte[] read(Path file) throws IOException {
    try (InputStream in = Mini.HBASE.getTestFileSystem().open(file)) {
      return in.readAllBytes();
    }
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    try (OutputStream out = Mini.HBASE.getTestFileSystem().create(file)) {
      out.write(bytes);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUndoFinishesWithoutADroppedFamily(boolean replaced) throws IOException {
    table.create("--family d --family m");
    String columns = " --columns t=m:t,id,v ";
    table.run(load(table.fileOf("a=1", "b=1")) + columns).ok();
    Run write =
        table.run(
            (replaced ? load(table.fileOf("a=2", "c=2")) + columns + "--replace " : "delete ")
                + DAY);
    table.dropFamily("m");
    table.undo(write.ok().text("loadId")).ok();
    assertThat(table.values()).containsExactly("a=1", "b=1");
  }
}

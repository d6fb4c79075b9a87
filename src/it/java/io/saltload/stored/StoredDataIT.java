package io.saltload.stored;

import static io.saltload.stored.Fixture.FIRST;
import static io.saltload.stored.Fixture.SECOND;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What earlier commits stored opens whole: each layout, and each kind of write in each state. */
class StoredDataIT {
  /** Restores a fixture, and checks that today's code tells of it what its own commit did. */
  private static Fixture open(String commit, String name) throws IOException {
    Fixture old = Fixture.restore(commit, name);
    JsonObject status = old.run("status").ok().json();
    if (old.hasLayout) {
      assertThat(status.getAsJsonObject("layout").asMap())
          .containsAllEntriesOf(old.status.getAsJsonObject("layout").asMap());
    }
    List<JsonObject> before = writesIn(old.status);
    List<JsonObject> now = writesIn(status);
    assertThat(now).hasSameSizeAs(before);
    for (int i = 0; i < before.size(); i++) {
      assertThat(now.get(i).asMap()).containsAllEntriesOf(before.get(i).asMap());
    }
    assertThat(old.scan()).isNotEmpty().isEqualTo(old.rows);
    return old;
  }

  private static List<JsonObject> writesIn(JsonObject status) {
    return status.getAsJsonArray("loads").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .collect(toList());
  }

  /** Returns the ids of the writes in one of these states, given as a regular expression. */
  private static List<String> idsIn(JsonObject status, String states) {
    return writesIn(status).stream()
        .filter(write -> write.get("state").getAsString().matches(states))
        .map(write -> write.get("loadId").getAsString())
        .collect(toList());
  }

  private static void verifyAll(Fixture old, List<String> ids) {
    assertThat(ids).isNotEmpty().allSatisfy(id -> old.run("verify --load-id %", id).ok());
  }

  @ParameterizedTest
  @CsvSource({
    FIRST + ", time-first",
    FIRST + ", hashed-ids",
    FIRST + ", no-layout",
    SECOND + ", time-first",
    SECOND + ", id-first",
    SECOND + ", packed",
    SECOND + ", typed",
    SECOND + ", hashed-ids",
    SECOND + ", no-layout"
  })
  void finishedWritesKeepTheirIdsAndProofs(String commit, String layout) throws IOException {
    Fixture old = open(commit, layout);
    List<String> standing = idsIn(old.status, "done");

    for (Fixture.Command command : old.commands) {
      if (command.line.startsWith("load") && standing.contains(command.loadId)) {
        Run again = old.run(command.line).ok();
        assertThat(again.text("status")).isEqualTo("already-loaded");
        assertThat(again.text("loadId")).isEqualTo(command.loadId);
      }
    }
    verifyAll(old, standing);
    assertThat(old.scan()).isEqualTo(old.rows);

    Mini.HBASE.truncateTable(TableName.valueOf(old.table()), true);
    for (String id : standing) {
      // An empty table is all that a delete claims.
      old.run("verify --load-id %", id).exits(id.startsWith("delete-") ? 0 : 4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"time-first", "id-first", "packed", "typed", "hashed-ids", "no-layout"})
  void savedCellsTakeBackOneWriteAfterAnother(String layout) throws IOException {
    Fixture old = Fixture.restore(SECOND, layout);
    List<String> standing = idsIn(old.status, "done");

    for (Fixture.Command command : Lists.reverse(old.commands)) {
      if (!command.line.startsWith("undo") && standing.contains(command.loadId)) {
        old.run("undo --load-id %", command.loadId).ok();
        assertThat(old.scan()).as("without %s", command.line).isEqualTo(command.rowsBefore);
      }
    }

    assertThat(old.scan()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    FIRST + ", unfinished-loads, planned built committing verified",
    FIRST + ", unfinished-replaces, planned built committing verified replacing",
    SECOND + ", unfinished-loads, planned built committing verified",
    SECOND + ", unfinished-replaces, planned built committing verified replacing",
    SECOND + ", unfinished-deletes, built replacing",
    SECOND + ", unfinished-undos, planned committing undone"
  })
  void unfinishedWritesResumeUnderTheirIds(String commit, String name, String states)
      throws IOException {
    Fixture old = open(commit, name);
    assertThat(states.split(" ")).allMatch(state -> !idsIn(old.status, state).isEmpty());

    resumeAll(old);

    JsonObject status = old.run("status").ok().json();
    assertThat(idsIn(status, "done|undone")).isEqualTo(idsIn(old.status, ".*"));
    verifyAll(old, idsIn(status, "done"));
  }

  private static void resumeAll(Fixture old) {
    old.commands.stream()
        .filter(command -> !command.finished)
        .forEach(command -> old.run(command.line).ok());
    assertThat(old.scan()).isNotEqualTo(old.rows).isEqualTo(old.rowsWhenFinished);
  }

  /** HBase copies HFiles from the fixtures' file system. From its own, it would have moved them. */
  @ParameterizedTest
  @ValueSource(strings = {FIRST, SECOND})
  @Tag("slow")
  void unfinishedLoadsResumeWithoutTheirHFiles(String commit) throws IOException {
    Fixture old = Fixture.restore(commit, "unfinished-loads");
    for (Path file : workFiles(old, "/hfiles/d/")) {
      Files.delete(file);
    }

    resumeAll(old);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unfinished-loads", "unfinished-replaces", "unfinished-deletes"})
  @Tag("slow")
  void unfinishedWritesCanBeUndone(String name) throws IOException {
    Fixture old = Fixture.restore(SECOND, name);

    for (String id : idsIn(old.status, "(?!done).*")) {
      old.run("undo --load-id %", id).ok();
    }

    assertThat(old.scan()).isEqualTo(old.commands.get(1).rowsBefore);
  }

  @Test
  void undoneAndCancelledLoadsLoadAgain() throws IOException {
    Fixture old = open(SECOND, "taken-back");
    assertThat(idsIn(old.status, "undone")).hasSize(2);
    assertThat(idsIn(old.status, "cancelled")).containsExactly("cancelled");
    verifyAll(old, idsIn(old.status, "done"));

    for (String input : List.of("b.csv", "c.csv --load-id cancelled")) {
      assertThat(old.run("load --time t --id id --input @" + input).ok().text("status"))
          .isEqualTo("loaded");
    }

    assertThat(Mini.values(old.table())).filteredOn(value -> value.endsWith("=20")).hasSize(6);
    assertThat(Mini.values(old.table())).filteredOn(value -> value.endsWith("=30")).hasSize(6);
  }

  @Test
  void aCleanedLoadIsStillProved() throws IOException {
    Fixture old = open(SECOND, "cleaned");
    Fixture.Command cleaned = old.commands.get(0);

    verifyAll(old, idsIn(old.status, "done"));
    assertThat(old.run(cleaned.line).ok().text("status")).isEqualTo("already-loaded");
    old.run("undo --load-id %", cleaned.loadId).exits(2);

    assertThat(old.scan()).isEqualTo(old.rows);
    Mini.HBASE.truncateTable(TableName.valueOf(old.table()), true);
    old.run("verify --load-id %", cleaned.loadId).exits(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {FIRST, SECOND})
  @Tag("slow")
  void rejectsAreFoundAndCleanedAway(String commit) throws IOException {
    Fixture old = Fixture.restore(commit, "time-first");

    Run again = old.run(old.commands.get(0).line).ok();

    assertThat(again.number("rejected")).isEqualTo(1);
    assertThat(workFiles(old, Pattern.quote(again.text("rejects").split("/work/", 2)[1])))
        .anySatisfy(file -> assertThat(file).content().contains("never,a,10"));
    old.run("clean --older-than 1d").ok();
    assertThat(FileUtils.listFiles(old.folder().resolve("work").toFile(), null, true)).isEmpty();
    assertThat(old.scan()).isEqualTo(old.rows);
  }

  @ParameterizedTest
  @ValueSource(strings = {FIRST, SECOND})
  @Tag("slow")
  void aBackfillKnowsItsWindows(String commit) throws IOException {
    Fixture old = open(commit, "backfill");

    assertThat(old.run(old.commands.get(0).line).ok().text("status")).isEqualTo("already-loaded");

    assertThat(idsIn(old.run("status").ok().json(), ".*"))
        .hasSize(2)
        .isEqualTo(idsIn(old.status, "done"));
    verifyAll(old, idsIn(old.status, "done"));
  }

  @ParameterizedTest
  @CsvSource({FIRST + ", 1", SECOND + ", 2"})
  void knownFilesArePassedOver(String commit, int known) throws IOException {
    Fixture old = open(commit, "known-files");
    String load = "load --time t --id id --input @ --only-new";

    Run nothingNew = old.run(load).ok();
    Sample.write(old.inputs(), "c.csv", "t,id,v\n2024-01-02,c,1\n");
    Run oneNew = old.run(load).ok();

    assertThat(nothingNew.number("filesSkipped")).isEqualTo(known);
    assertThat(nothingNew.text("status")).isEqualTo("empty");
    assertThat(oneNew.number("filesSkipped")).isEqualTo(known);
    assertThat(oneNew.number("loaded")).isEqualTo(1);
  }

  /** Reading a touched file gives it the list of records that the release did not keep. */
  @Test
  void knownFilesRevertNoDelete() throws IOException {
    Fixture old = open(SECOND, "known-files");
    String load = "load --time t --id id --input @ --only-new";
    Path touched = old.inputs().toPath().resolve("a.csv");
    old.run("delete --from 2024-01-01 --to 2024-01-02").ok();
    Files.setLastModifiedTime(touched, FileTime.from(Instant.now()));
    assertThat(old.run(load).ok().number("loaded")).isZero();

    Files.writeString(touched, "2024-01-02,c,1\n", StandardOpenOption.APPEND);
    Files.writeString(
        touched.resolveSibling("b.csv"), "2024-01-02,d,1\n", StandardOpenOption.APPEND);
    Run grown = old.run(load).exits(3);

    assertThat(grown.json().get("filesHeld").toString())
        .contains("b.csv", "--force")
        .doesNotContain("a.csv");
    assertThat(old.scan()).singleElement().asString().contains("2024-01-02", "\"c\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {FIRST, SECOND})
  void renamedFilesRevertNoDelete(String commit) throws IOException {
    Fixture old = Fixture.restore(commit, "known-files");
    Path file = old.inputs().toPath().resolve("a.csv");
    old.run("delete --from 2024-01-01 --to 2024-01-02").ok();
    Files.writeString(
        file.resolveSibling("grown.csv"), Files.readString(file) + "2024-01-02,c,1\n");
    Files.move(file, file.resolveSibling("renamed.csv"));

    Run run = old.run("load --time t --id id --input @ --only-new").exits(3);

    assertThat(run.each("filesHeld", "path")).singleElement().asString().endsWith("grown.csv");
    assertThat(old.scan()).isEmpty();
  }

  /**
   * Harm to a receipts file. It opens with its format, two lengths of a byte each, the first key,
   * the number of columns, and their hashes.
   */
  enum Damage {
    KEY,
    COLUMN_HASH,
    CUT;

    byte[] doneTo(byte[] receipts) {
      if (this == CUT) {
        return Arrays.copyOf(receipts, receipts.length / 2);
      }
      int keyEnd = 3 + receipts[2];
      byte[] flipped = receipts.clone();
      flipped[this == KEY ? keyEnd - 1 : keyEnd + 1] ^= 4;
      return flipped;
    }
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void damagedReceiptsMakeAnUndoRefuse(Damage damage) throws IOException {
    Fixture old = Fixture.restore(SECOND, "two-loads");
    String id = old.commands.get(1).loadId;
    Path receipts = workFiles(old, id + "/.*/receipts/0").get(0);
    Files.write(receipts, damage.doneTo(Files.readAllBytes(receipts)));

    assertThat(old.run("undo --load-id %", id).exits(2).text("error")).contains("receipts");

    assertThat(old.scan()).isEqualTo(old.rows);
    assertThat(idsIn(old.run("status").ok().json(), "done")).isEqualTo(idsIn(old.status, "done"));
  }

  /** Returns the work files in whose paths a regular expression is found. There must be some. */
  private static List<Path> workFiles(Fixture old, String part) {
    List<Path> found =
        FileUtils.listFiles(old.folder().resolve("work").toFile(), null, true).stream()
            .map(File::toPath)
            .filter(file -> Pattern.compile(part).matcher(file.toString()).find())
            .collect(toList());
    assertThat(found).as(part).isNotEmpty();
    return found;
  }
}

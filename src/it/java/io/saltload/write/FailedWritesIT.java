package io.saltload.write;

import static io.saltload.write.SmallTable.BAD_RECORD;
import static io.saltload.write.SmallTable.DAY;
import static io.saltload.write.SmallTable.csv;
import static io.saltload.write.SmallTable.load;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.saltload.testing.At;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A write that changed no row leaves nothing behind but its error and its rejects. */
class FailedWritesIT {
  private final SmallTable table;

  FailedWritesIT(@TempDir File folder) {
    table = new SmallTable(folder);
  }

  private void assertFailed(String loadId, String error) {
    JsonObject status = table.run("status").ok().json();
    for (String list : List.of("history", "loads")) {
      assertThat(status.getAsJsonArray(list).asList())
          .map(JsonElement::getAsJsonObject)
          .filteredOn(write -> write.get("loadId").getAsString().equals(loadId))
          .singleElement()
          .satisfies(
              write -> {
                assertThat(write.get("state").getAsString()).isEqualTo("failed");
                assertThat(write.get("error").getAsString()).isNotEmpty().contains(error);
              });
    }
  }

  private void assertLatestFailedAs(Run refused) throws IOException {
    assertFailed(table.latestWrite().get("loadId").getAsString(), refused.text("error"));
    assertThat(Mini.hfiles(table.name)).isEmpty();
  }

  private void assertCleanLeavesNothing() throws IOException {
    assertThat(table.run("clean --older-than 0s").ok().json().has("warnings")).isFalse();
    assertThat(Mini.workFiles(table.name, "")).isEmpty();
  }

  private Set<String> typedColumns() {
    return table.run("status").json().getAsJsonObject("layout").getAsJsonObject("types").keySet();
  }

  @Test
  void everyRefusalIsShownAsFailedAndBlocksNoUndo() throws IOException {
    table.create("");
    String base = table.loaded("a=1", "b=1");

    Run rejecting = table.run(load(table.file(csv("a=2") + BAD_RECORD))).exits(3);
    assertLatestFailedAs(rejecting);
    assertLatestFailedAs(table.run(load(table.fileOf("a=3", "a=4"))).exits(3));
    assertLatestFailedAs(
        table.run(load(table.fileOf("a=5")) + " --replace --max-removed 0 " + DAY).exits(3));
    assertLatestFailedAs(table.run("delete --max-removed 1 " + DAY).exits(3));
    assertLatestFailedAs(
        table.run(load(table.fileOf("a=6")) + " --from 2024-04-01 --to 2024-04-02").exits(5));
    table.put(table.key("c"), "v", 1000 * System.currentTimeMillis(), "ahead");
    assertLatestFailedAs(table.run(load(table.fileOf("a=7", "c=7"))).exits(2));

    assertThat(Mini.workFiles(table.name, rejecting.text("rejects"))).isNotEmpty();
    table.undo(base).ok();
    assertThat(table.values()).containsExactly("=ahead");
    assertCleanLeavesNothing();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRefusedLoadHoldsNoPlaceInTheOrder(boolean replaced) throws IOException {
    table.create(replaced ? "--key-order id-first --cells packed" : "");
    String load = load(table.file(csv("a=1", "b=1") + BAD_RECORD));
    table.run(load).exits(3);
    table.run((replaced ? load(table.fileOf("a=2")) + " --replace " : "delete ") + DAY).ok();

    assertThat(table.runForText(load + " --max-rejects 1").ok().out)
        .contains("Loaded and verified 2 rows");
    assertThat(table.values()).containsExactly("a=1", "b=1");
  }

  @Test
  void aLoadWhoseFileGrowsHasFailed() throws IOException {
    table.create("");
    String base = table.loaded("a=1");
    URI input = table.fileOf("a=2");
    At grows = new At("after build", () -> Files.writeString(Paths.get(input), csv("a=2", "b=2")));
    assertLatestFailedAs(table.run(grows, load(input)).exits(1));

    table.undo(table.run(load(input)).ok().text("loadId")).ok();
    table.undo(base).ok();
    assertThat(table.values()).isEmpty();
    assertCleanLeavesNothing();
  }

  @Test
  void aKilledLoadFailsOnceItsChangedFileIsLoaded() throws IOException {
    table.create("");
    String base = table.loaded("a=1");
    URI input = table.fileOf("a=2");
    table.runAndKill("after build", load(input));
    String killed = table.latestWrite().get("loadId").getAsString();
    Files.writeString(Paths.get(input), csv("a=2", "b=2"));

    String changed = table.run(load(input)).ok().text("loadId");
    assertFailed(killed, "");
    assertThat(Mini.hfiles(table.name)).isEmpty();
    table.undo(changed).ok();
    table.undo(base).ok();
    assertCleanLeavesNothing();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRefusedLoadLeavesNoTypes(boolean makesTheTable) throws IOException {
    if (!makesTheTable) {
      table.create("--cells packed");
    }
    table
        .run(
            load(table.file(csv("a=7") + BAD_RECORD))
                + " --types v=int"
                + (makesTheTable ? " --buckets 2 --regions 1" : ""))
        .exits(3);
    table.loaded("a=00420");
    assertThat(table.values()).containsExactly("a=00420");
  }

  @Test
  void typesArriveWithTheCommitAndGoWithTheUndo() throws IOException {
    table.create("");
    String typed = load(table.fileOf("a=7")) + " --types v=int";
    table.runAndKill("after save", typed);
    assertThat(typedColumns()).isEmpty();
    String loadId = table.run(typed).ok().text("loadId");
    assertThat(typedColumns()).hasSize(1);

    table.undo(loadId).ok();
    table.loaded("a=00420");
    assertThat(table.values()).containsExactly("a=00420");
  }

  @Test
  void anUndoKeepsATypeThatAnotherLoadHasUsed() throws IOException {
    table.create("");
    String typed = table.run(load(table.fileOf("a=7")) + " --types v=int").ok().text("loadId");
    table.loaded("b=008");
    table.undo(typed).ok();
    assertThat(typedColumns()).hasSize(1);
    assertThat(table.values()).containsExactly("b=8");
  }

  @Test
  void anotherDaysFileEmptiesNoWindow() throws IOException {
    table.create("");
    table.loaded("a=1", "b=1");
    String replace =
        load(table.file("t,id,v\n2024-03-05T08:00:00Z,a,2\n")) + " --replace --allow-empty " + DAY;
    for (String more : List.of("", " --dry-run", " --no-undo --force", " --id-value a")) {
      table.run(replace + more).exits(5);
      assertThat(table.values()).containsExactly("a=1", "b=1");
    }
    table.run(load(table.fileOf()) + " --replace --allow-empty " + DAY).ok();
    assertThat(table.values()).isEmpty();
  }
}

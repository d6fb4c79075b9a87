package io.saltload.write.load.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.saltload.cli.LocalBuild;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Json;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteDigest;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.Digests;
import io.saltload.proof.receipt.RowCursor;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.memory.MemoryCluster;
import io.saltload.write.TableOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What release 0.1 stored must still open, and the same commands must still arrive at it. */
class StoredFormatTest {
  static final File FILE = new File("src/test/resources/release-0.1.jsonl");

  /** Splits options at spaces. A tilde stands for a space inside one. */
  static List<String> words(String options) {
    return Run.words(options + " -Dmapreduce.job.reduces=1").stream()
        .map(word -> word.replace('~', ' '))
        .collect(Collectors.toList());
  }

  static Stream<JsonObject> fixtures() throws IOException {
    return Files.readAllLines(FILE.toPath()).stream()
        .map(line -> Json.read(line, JsonObject.class));
  }

  private static TableDescriptorBuilder descriptor(JsonObject fixture) {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(TableName.valueOf("t"));
    fixture
        .getAsJsonObject("layout")
        .asMap()
        .forEach((name, value) -> table.setValue(name, value.getAsString()));
    return table;
  }

  private static TableLayout layout(JsonObject fixture) {
    return TableLayout.storedIn(descriptor(fixture).build()).orElseThrow();
  }

  private static LoadOptions options(JsonObject fixture) {
    return LocalBuild.options(
        words("--table t --input in " + fixture.get("options").getAsString()), LocalBuild.conf());
  }

  /** Returns a ledger in memory that holds the fixture's one record. */
  private static Ledger ledger(JsonObject fixture) throws IOException {
    MemoryCluster cluster = new MemoryCluster();
    Ledger ledger = new Ledgers(cluster).of(TableName.valueOf(tableOf(fixture)), "id");
    ledger.now();
    byte[] family = {'l'};
    cluster
        .table("saltload_ledger")
        .send(
            List.of(
                new Put(Bytes.toBytes("id/load/000001"))
                    .addColumn(family, new byte[] {'r'}, cell(fixture, "record"))
                    .addColumn(family, new byte[] {'d'}, cell(fixture, "detail"))));
    return ledger;
  }

  private static String tableOf(JsonObject fixture) {
    return fixture.get("file").getAsString().replaceFirst(".*/(\\w+) .*", "$1");
  }

  private static WriteRecord record(JsonObject fixture) throws IOException {
    return ledger(fixture).history().writes.get(0);
  }

  private static byte[] cell(JsonObject fixture, String name) {
    return fixture.get(name).getAsString().getBytes(UTF_8);
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void aLayoutOpensAndIsStoredTheSame(JsonObject fixture) {
    TableOptions stated = options(fixture).table;

    assertThat(layout(fixture).keys())
        .isEqualTo(
            new KeyLayout(
                Objects.requireNonNullElse(stated.buckets, 100),
                Objects.requireNonNullElse(stated.idColumns, List.of())));
    assertThat(layout(fixture).storeIn(TableDescriptorBuilder.newBuilder(stated.name).build()))
        .isEqualTo(descriptor(fixture).build());
    assertThatThrownBy(
            () ->
                TableLayout.storedIn(descriptor(fixture).setValue("saltload.format", "99").build()))
        .hasMessageContaining("upgrade");
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void aRecordKeepsEveryFieldWhenItIsStoredAgain(JsonObject fixture) throws IOException {
    Ledger ledger = ledger(fixture);
    assertThat(ledger.changeIf(record(fixture), any -> true, unchanged -> {})).isTrue();
    WriteRecord record = ledger.history().writes.get(0);
    JsonObject released = Json.read(fixture.get("record").getAsString(), JsonObject.class);

    assertThat(record.state).isEqualTo(WriteState.DONE);
    assertThat(record.counts.loaded).isEqualTo(fixture.getAsJsonObject("rows").size());
    JsonObject now = Json.tree(record).getAsJsonObject();
    List.of("otherWindows", "known", "recounted", "recountedRejects")
        .forEach(now.getAsJsonObject("counts")::remove);
    assertThat(record.clears == null ? null : Json.tree(record.clears.window()))
        .isEqualTo(released.remove("replaces"));
    released.remove("format");
    assertThat(now.asMap()).containsAllEntriesOf(released.asMap());
    JsonObject digest = Json.tree(ledger.digestOf(record).orElseThrow()).getAsJsonObject();
    assertThat(digest.remove("checksummed").getAsBoolean()).isFalse();
    assertThat(digest)
        .isEqualTo(
            Json.read(fixture.get("detail").getAsString(), JsonObject.class).get("evidence"));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void theSameInputGivesTheSameRowsDigestsAndReceipts(JsonObject fixture, @TempDir File folder)
      throws IOException {
    LocalBuild build =
        new LocalBuild(
            folder,
            Sample.write(folder, "in", cell(fixture, "input")),
            words(fixture.get("options").getAsString()));

    assertThat(Json.tree(build.rows)).isEqualTo(fixture.get("rows"));
    assertThat(Json.tree(build.built.digest.buckets))
        .isEqualTo(Json.tree(ledger(fixture).digestOf(record(fixture)).orElseThrow().buckets));
    List<String> now = readReceipts(record(fixture), build.built.digest, build);
    Files.write(
        Paths.get(build.built.digest.receipts().toUri()).resolve("0"),
        Bytes.fromHex(fixture.get("receipts").getAsString()));
    JsonObject released = Json.tree(build.built.digest).getAsJsonObject();
    released.addProperty("checksummed", false);
    assertThat(
            readReceipts(record(fixture), Json.read(released.toString(), WriteDigest.class), build))
        .isEqualTo(now)
        .hasSize(build.rows.values().stream().mapToInt(Map::size).sum());
  }

  /** Returns each cell's key and column, and the value of its row that it vouches for. */
  private static List<String> readReceipts(WriteRecord load, WriteDigest digest, LocalBuild build)
      throws IOException {
    load.timestamp = 1;
    List<String> cells = new ArrayList<>();
    try (RowCursor rows = RowFiles.receiptsOf(load, digest).open(LocalBuild.conf(), KeyRange.ALL)) {
      for (; !rows.ended(); rows.advance()) {
        String key = Bytes.toString(rows.key());
        for (int cell = 0; cell < rows.cells(); cell++) {
          for (String value : Set.copyOf(build.rows.get(key).values())) {
            byte[] bytes = Bytes.toBytes(value);
            if (rows.hasValue(cell, Digests.of(bytes, 0, bytes.length))) {
              cells.add(key + " " + rows.column(cell) + " " + value);
            }
          }
        }
      }
    }
    return cells;
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void theSameCommandHasTheSameId(JsonObject fixture) throws IOException {
    String hash =
        LoadHash.of(layout(fixture), List.of(fixture.get("file").getAsString()), options(fixture));

    assertThat(hash)
        .startsWith(fixture.get("loadId").getAsString())
        .isEqualTo(record(fixture).hash);
  }

  @Test
  void aNewOptionChangesAnIdOnlyWhenItIsSet() throws IOException {
    JsonObject fixture = fixtures().findFirst().orElseThrow();
    Map<String, Object> named = ShapingOptions.of(options(fixture));
    String before = LoadHash.of(layout(fixture), List.of(), options(fixture), named);

    named.put("later", null);
    assertThat(LoadHash.of(layout(fixture), List.of(), options(fixture), named)).isEqualTo(before);
    named.put("later", "set");
    assertThat(LoadHash.of(layout(fixture), List.of(), options(fixture), named))
        .isNotEqualTo(before);
  }
}

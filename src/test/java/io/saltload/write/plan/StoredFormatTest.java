package io.saltload.write.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.saltload.cli.LocalBuild;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Json;
import io.saltload.ledger.DetailCodec;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.RecordCodec;
import io.saltload.ledger.WriteState;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.write.options.LoadOptions;
import io.saltload.write.options.TableOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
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
  void ledgerCellsKeepEveryField(JsonObject fixture) {
    LoadRecord record = RecordCodec.decode(cell(fixture, "record"));

    assertThat(record.state).isEqualTo(WriteState.DONE);
    assertThat(record.counts.loaded).isEqualTo(fixture.getAsJsonObject("rows").size());
    assertThat(RecordCodec.encode(record))
        .asString(UTF_8)
        .isEqualTo(fixture.get("record").getAsString());
    assertThat(DetailCodec.encode(DetailCodec.decode(cell(fixture, "detail"))))
        .asString(UTF_8)
        .isEqualTo(fixture.get("detail").getAsString());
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
        .isEqualTo(Json.tree(DetailCodec.decode(cell(fixture, "detail")).digest.buckets));
    assertThat(
            Hex.encodeHexString(
                Files.readAllBytes(Paths.get(build.built.digest.receipts().toUri()).resolve("0"))))
        .isEqualTo(fixture.get("receipts").getAsString());
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void theSameCommandHasTheSameId(JsonObject fixture) {
    String hash =
        LoadHash.of(layout(fixture), List.of(fixture.get("file").getAsString()), options(fixture));

    assertThat(hash)
        .startsWith(fixture.get("loadId").getAsString())
        .isEqualTo(RecordCodec.decode(cell(fixture, "record")).hash);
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

package io.saltload.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.LocalBuild;
import io.saltload.input.InputFiles;
import io.saltload.key.KeyLayout;
import io.saltload.ledger.DetailCodec;
import io.saltload.ledger.RecordCodec;
import io.saltload.table.TableLayout;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Literal values of format 1. A later release must still read these, and arrive at the same hashes.
 */
class StoredFormatTest {
  @Test
  void opensALayout() {
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
            .setValue("saltload.format", "1")
            .setValue("saltload.buckets", "16")
            .setValue("saltload.id.columns", "site+name,a%2Cb")
            .setValue("saltload.table.id", "x");
    assertThat(TableLayout.storedIn(table.build()).orElseThrow().keys())
        .isEqualTo(new KeyLayout(16, List.of("site name", "a,b")));
    assertThatThrownBy(() -> TableLayout.storedIn(table.setValue("saltload.format", "2").build()))
        .hasMessageContaining("upgrade");
  }

  @Test
  void ledgerCellsKeepEveryField() throws IOException {
    List<String> cells = Files.readAllLines(Paths.get("src/test/resources/ledger-format-1.jsonl"));
    assertThat(
            new String(RecordCodec.encode(RecordCodec.decode(cells.get(0).getBytes(UTF_8))), UTF_8))
        .isEqualTo(cells.get(0));
    assertThat(
            new String(DetailCodec.encode(DetailCodec.decode(cells.get(1).getBytes(UTF_8))), UTF_8))
        .isEqualTo(cells.get(1));
  }

  @Test
  void digestsAndReceiptsDoNotChange(@TempDir File folder) throws IOException {
    LocalBuild build =
        new LocalBuild(
            folder,
            Sample.write(folder, "a.csv", "t,id\n1700000000000,s1\n"),
            "--time t --id id -Dmapreduce.job.reduces=1");
    assertThat(
            build.built.evidence.buckets.get(7).digest
                + " "
                + Hex.encodeHexString(
                    Files.readAllBytes(
                        Paths.get(build.built.evidence.receipts().toUri()).resolve("0"))))
        .isEqualTo(
            "6448473478210280478"
                + " 01001330372d313730303030303030303030302d733102fb21ddc102e0999a67621763803b7642f75c159017c82aabff");
  }

  @Test
  void loadHashesDoNotChange() throws IOException {
    LoadOptions options = new LoadOptions(new TableOptions(TableName.valueOf("t")));
    TableLayout layout =
        TableLayout.of(
            TableDescriptorBuilder.newBuilder(options.table.name).build(), 100, List.of("id"));
    assertThat(LoadHash.of(layout, new InputFiles(LocalBuild.conf(), List.of()), options))
        .isEqualTo("967e458b4a03cad56694998309f32b01464f5df6b4f048e870b2aa186f7e260e");
  }
}

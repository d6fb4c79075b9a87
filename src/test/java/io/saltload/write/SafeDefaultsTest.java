package io.saltload.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.MemoryCommands;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.testing.At;
import io.saltload.testing.Run;
import io.saltload.testing.memory.MemoryCluster;
import io.saltload.testing.memory.MemoryTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.codec.binary.Base64;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables and clusters on which a write would lose or expose data, if it did as on any other. */
class SafeDefaultsTest {
  private static final String LOAD = "load --time t --id id --buckets 2 --input ";

  private final MemoryCluster cluster = new MemoryCluster();
  private final MemoryTable table = cluster.table("t");
  private int files;

  private Run run(String line) {
    return MemoryCommands.run(cluster, line + " --table t");
  }

  private String load(String records) throws IOException {
    return LOAD + cluster.write("/in/" + files++ + ".csv", "t,id,v\n" + records);
  }

  private void create(UnaryOperator<ColumnFamilyDescriptorBuilder> family) throws IOException {
    table.create(
        TableDescriptorBuilder.newBuilder(table.name())
            .setColumnFamily(
                family.apply(ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))).build())
            .build(),
        SplitPlan.of(List.of()));
  }

  @ParameterizedTest
  @CsvSource({"true, SNAPPY", "false, GZ"})
  void aNewTableHasSnappyOnlyIfTheMasterVouchesForIt(boolean checks, Compression.Algorithm expected)
      throws IOException {
    cluster.conf().setBoolean("hbase.table.sanity.checks", checks);
    run("create --id id").ok();
    assertThat(table.require().getColumnFamilies()[0].getCompressionType()).isEqualTo(expected);
  }

  @Test
  void anUncompressedTableStillExists() {
    run("create --id id --compression none").ok();
    assertThat(run("create --id id --json").ok().text("status")).isEqualTo("exists");
  }

  private List<String> workFiles() throws IOException {
    List<String> found = new ArrayList<>();
    for (RemoteIterator<LocatedFileStatus> all = cluster.fs().listFiles(new Path("/user"), true);
        all.hasNext(); ) {
      found.add(all.next().getPath().toString());
    }
    return found;
  }

  private String ledger() throws IOException {
    StringBuilder text = new StringBuilder();
    try (ResultScanner rows = cluster.table("saltload_ledger").open(new Scan())) {
      rows.forEach(
          row ->
              row.listCells()
                  .forEach(cell -> text.append(Bytes.toStringBinary(CellUtil.cloneValue(cell)))));
    }
    // Keys stand there in Base64.
    return text
        + Pattern.compile("\"([\\w+/]{8,}=*)\"")
            .matcher(text)
            .results()
            .map(word -> new String(Base64.decodeBase64(word.group(1)), UTF_8))
            .collect(joining(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"10_4155550119_20261201120000", "00", "user7", "99-x"})
  void anotherProgramsKeysAreShown(String key) throws IOException {
    create(family -> family);
    run(load("2024-01-01,a,1\n")).ok();
    table.send(
        List.of(
            new Put(Bytes.toBytes(key))
                .addColumn(Bytes.toBytes("d"), Bytes.toBytes("v"), new byte[1])));
    assertThat(run(load("2024-01-02,a,1\n")).exits(2).text("error")).contains(key);
    if (!key.contains("-")) {
      run(load("2024-01-02,a,1\n") + " --allow other-keys").ok();
    }
  }

  @Test
  void anEncryptedTableLeavesNoPlainTextUnlessAllowed() throws IOException {
    create(family -> family.setEncryptionType("AES"));
    String first = load("2024-01-01,a,secret\n");
    run(first).ok();
    run(load("2024-01-01,a,other\n") + " --replace --from 2024-01-01 --to 2024-01-02").ok();
    run(load("soon,a,secret\n2024-01-02,a,1\n") + " --max-rejects 1").exits(2);
    run(load("2024-01-03,secret\n")).exits(3);
    String killed = load("2024-01-04,a,secret\n");
    assertThatThrownBy(
            () ->
                MemoryCommands.run(
                    cluster, At.dies("before verify"), Run.words(killed + " --table t")))
        .isInstanceOf(At.Death.class);
    run(killed).ok();
    String delete = run("delete --from 2024-01-04 --buckets 2").ok().text("loadId");
    assertThat(workFiles()).isEmpty();
    assertThat(ledger()).doesNotContain("secret");
    assertThat(run(first).ok().text("status")).isEqualTo("already-loaded");
    assertThat(run("undo --load-id " + delete).exits(2).text("error")).contains("encrypted");

    String allowed = run(load("2024-01-01,a,third\n") + " --allow plain-text").ok().text("loadId");
    assertThat(run("undo --load-id " + allowed).ok().number("restored")).isEqualTo(1);
  }

  @Test
  void aReplicatedFamilyGetsPutsUnlessBulkIsStated() throws IOException {
    create(family -> family.setScope(HConstants.REPLICATION_SCOPE_GLOBAL));
    List<String> effects = new ArrayList<>();
    cluster.onEffect((moment, effect) -> effects.add(effect));
    run(load("2024-01-01,a,1\n")).ok();
    assertThat(effects).noneMatch(name -> name.startsWith("bulk"));
    run(load("2024-01-01,b,1\n") + " --mode bulk").ok();
    assertThat(effects).anyMatch(name -> name.startsWith("bulk"));
  }

  @Test
  void anUndoThatWouldDropLabelsMustBeAllowed() throws IOException {
    cluster.hasLabels = true;
    run("undo --load-id " + run(load("2024-01-01,a,1\n")).ok().text("loadId")).ok();
    run(load("2024-01-01,a,1\n")).ok();
    String undo = "undo --load-id " + run(load("2024-01-01,a,2\n")).ok().text("loadId");
    assertThat(run(undo).exits(2).text("error")).contains("--allow no-labels");
    assertThat(run(undo + " --allow no-labels").ok().number("restored")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"time-first", "id-first"})
  void anErasedIdLeavesTheLedgerAndTheProofsHold(String order) throws IOException {
    String only = load("2024-01-01,alice,1\n") + " --key-order " + order;
    run(only).ok();
    String mixed = load("2024-01-02,alice,1\n2024-01-03,bob,1\n2024-01-04,carol,1\n");
    run(mixed).ok();
    run(load("2024-01-05,alice\n")).exits(3);
    String replace = load("2024-01-02,alice,2\n") + " --replace --id-value alice";
    run(replace).ok();
    Run delete = run("delete --id-value alice --no-undo").ok();
    assertThat(delete.text("unreached")).contains("snapshots", "write-ahead logs", "exports");
    assertThat(ledger()).contains("alice");

    run("clean --older-than 0s").ok();
    assertThat(ledger() + run("status").out + run("status").err).doesNotContain("alice");
    assertThat(workFiles()).isEmpty();
    for (String again : List.of(only, mixed, replace)) {
      assertThat(run(again).ok().text("status")).isEqualTo("already-loaded");
    }
    run("verify --load-id " + delete.text("loadId")).ok();
    assertThat(run("verify").ok().number("rows")).isEqualTo(2);
    table.send(
        List.of(
            new Put(
                    TableLayout.storedIn(table.require())
                        .orElseThrow()
                        .keys()
                        .key(0, List.of("alice")),
                    1)
                .addColumn(Bytes.toBytes("d"), Bytes.toBytes("v"), new byte[1])));
    run("verify --load-id " + delete.text("loadId")).exits(4);
  }

  @Test
  void anErasureNamesAFamilyThatKeepsDeletedCells() throws IOException {
    create(family -> family.setKeepDeletedCells(KeepDeletedCells.TRUE));
    assertThat(run("delete --id-value alice --no-undo --buckets 2").ok().err)
        .contains("KEEP_DELETED_CELLS");
  }

  @Test
  void anOlderTableDoesNotMergeTheRowsOfTwoFolders() throws IOException {
    create(family -> family);
    cluster.write("/f/site=n/a.csv", "t,id\n2024-01-01,a\n");
    cluster.write("/f/site=s/a.csv", "t,id\n2024-01-01,a\n");
    String load = "load --time t --buckets 2 --input /f";
    assertThat(run(load).exits(2).text("error")).contains("site=", "--columns");
    assertThat(run(load + " --columns t,id,site").ok().number("loaded")).isEqualTo(2);
  }

  @Test
  void aRegionMayStartAmongARecordsRepeats() throws IOException {
    cluster.write("/a.csv", "t,v\n" + "2024-01-01,x\n".repeat(40));
    String load = "load --time t --duplicates keep --buckets 1 --input /a.csv";
    MemoryCommands.run(cluster, load + " --table other").ok();
    List<String> keys = new ArrayList<>();
    try (ResultScanner rows = cluster.table("other").open(new Scan())) {
      rows.forEach(row -> keys.add(Bytes.toString(row.getRow())));
    }
    assertThat(run(load + " --splits " + keys.get(20)).ok().each("regions", "rows"))
        .containsExactly("20", "20");
  }

  @Test
  void aDayFarDownTheFileSettlesTheOrder() throws IOException {
    String early =
        IntStream.range(0, 3000).mapToObj(i -> "01.03.2024,s" + i + ",1\n").collect(joining());
    assertThat(run(load(early + "25.03.2024,a,1\n") + " --dry-run").ok().text("timeFormats"))
        .isEqualTo("dd.MM.yyyy");
  }

  @Test
  void aRefusedWindowLeavesNoRecordOfAnEncryptedTableInTheLedger() throws IOException {
    create(family -> family.setEncryptionType("AES"));
    cluster.write("/in/01.csv", "t,id,v\n2024-01-01,a,1\n");
    cluster.write("/in/02.csv", "2024-01-02,a,secret\n".repeat(5000));
    run("backfill --time t --id id --buckets 2 --from 2024-01-01 --to 2024-01-03 --input"
            + " /in/{dd}.csv")
        .exits(2);
    assertThat(ledger()).doesNotContain("secret");
  }
}

package io.saltload.testing.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.build.BuildJob;
import io.saltload.build.BuildResult;
import io.saltload.build.Extras;
import io.saltload.build.HFileWriter;
import io.saltload.build.Manifest;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.input.files.InputFiles;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.InputOptions;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryClusterTest {
  private static final byte[] FAMILY = Bytes.toBytes("d");
  private static final TableDescriptor TABLE =
      TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
          .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
          .build();
  private static final SplitPlan REGIONS = SplitPlan.bySalts(100, 2);

  private final MemoryCluster cluster = new MemoryCluster();
  private final MemoryTable table = cluster.table("t");

  /** Builds two rows, one for each region, and returns the HFiles. */
  private List<Path> build() throws IOException {
    Configuration conf = cluster.conf();
    cluster.write("in/a.csv", "t,id\n1357020000000,EWR\n1700000000000,s1\nsoon,x\n");
    InputOptions input = new InputOptions();
    input.timeColumns = List.of("t");
    InputSample sample =
        new InputSample(
            new SourceOpener(conf, input, ColumnChoice.ALL),
            new InputFiles(conf, List.of("in")).files(),
            List.of());
    TableLayout layout = TableLayout.create(new KeyLayout(100, List.of("id")), CellFormat.COLUMNS);
    RowRules rules =
        new RowRules(conf, input, new RowOptions(), layout, Set.of("d"), List.of(), sample);
    table.create(TABLE, REGIONS);
    BuildResult built =
        new BuildJob(
                cluster,
                sample.heads,
                rules,
                TABLE,
                REGIONS,
                cluster.now(),
                HFileWriter.ROWS,
                Extras.NONE)
            .run(new Path("mem:/work"), Progress.SILENT);
    assertThat(built.firstRejects()).singleElement().asString().contains("a.csv:4");
    return Manifest.intactFiles(cluster.fs(), built.digest.hfiles()).orElseThrow();
  }

  private List<String> keys() throws IOException {
    List<String> keys = new ArrayList<>();
    try (ResultScanner rows = table.open(new Scan())) {
      rows.forEach(row -> keys.add(Bytes.toString(row.getRow())));
    }
    return keys;
  }

  private static Put put(String key) {
    return new Put(Bytes.toBytes(key)).addColumn(FAMILY, FAMILY, FAMILY);
  }

  @Test
  void aBuildsFilesAreTakenOnce() throws IOException {
    List<Path> files = build();

    assertThat(table.bulkLoad(files)).hasSize(2);
    assertThat(keys()).containsExactly("07-1700000000000-s1", "99-1357020000000-EWR");
    table.truncate();
    assertThat(table.bulkLoad(files)).isEmpty();
    assertThat(keys()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"BEFORE,a", "AFTER,a b"})
  void aCallCanFailOnEitherSideOfItsEffect(EffectHook.Moment failing, String kept)
      throws IOException {
    table.create(TABLE, REGIONS);
    cluster.onEffect(
        (moment, effect) -> {
          if (moment == failing && effect.equals("put t b")) {
            throw new IOException("injected");
          }
        });

    assertThatThrownBy(() -> table.send(List.of(put("a"), put("b"), put("c"))))
        .hasMessage("injected");
    assertThat(String.join(" ", keys())).isEqualTo(kept);
  }

  @Test
  void changesToFilesAreAnnounced() throws IOException {
    List<String> effects = new ArrayList<>();
    cluster.onEffect(
        (moment, effect) -> {
          if (moment == EffectHook.Moment.AFTER) {
            effects.add(effect);
          }
        });

    cluster.write("/a/f", "text");
    cluster.fs().rename(new Path("/a"), new Path("/b"));
    assertThat(cluster.fs().getFileStatus(new Path("/b/f")).getModificationTime())
        .isEqualTo(MemoryCluster.START + 1);
    assertThat(new MemoryCluster().fs().exists(new Path("/b"))).isFalse();
    cluster.fs().delete(new Path("/b"), true);

    assertThat(effects).containsExactly("write /a/f", "rename /a /b", "remove /b");
    assertThat(cluster.fs().listStatus(new Path("/"))).isEmpty();
  }

  @Test
  void aCellExpiresByTheClustersClock() throws IOException {
    table.create(TABLE, REGIONS);
    table.send(List.of(put("a").setTTL(1000)));

    cluster.advance(1000);
    assertThat(keys()).containsExactly("a");
    cluster.advance(1);
    assertThat(keys()).isEmpty();
  }
}

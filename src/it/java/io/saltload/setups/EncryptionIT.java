package io.saltload.setups;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Progress;
import io.saltload.testing.Clusters;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.CoprocessorHost;
import org.apache.hadoop.hbase.security.visibility.VisibilityController;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.mapreduce.MRConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An HBase with an encrypted family and visibility labels, on an HDFS with an encryption zone. */
@Tag("platform")
@Tag("own-jvm")
class EncryptionIT {
  private static final HBaseTestingUtility HBASE = Clusters.onLoopback();
  @TempDir static File keys;
  private final Sample sample = Sample.minutes(0, 50, "secret");
  @TempDir File folder;

  @BeforeAll
  static void start() throws Exception {
    Configuration conf = HBASE.getConfiguration();
    conf.set(
        HConstants.CRYPTO_KEYPROVIDER_CONF_KEY,
        org.apache.hadoop.hbase.io.crypto.KeyProviderForTesting.class.getName());
    conf.set(HConstants.CRYPTO_MASTERKEY_NAME_CONF_KEY, "hbase");
    conf.set("hadoop.security.key.provider.path", "jceks://file" + keys + "/keys.jceks");
    conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
    KeyProvider store = org.apache.hadoop.crypto.key.KeyProviderFactory.getProviders(conf).get(0);
    store.createKey("zone", KeyProvider.options(conf));
    store.flush();
    for (String host :
        List.of(
            CoprocessorHost.MASTER_COPROCESSOR_CONF_KEY,
            CoprocessorHost.REGION_COPROCESSOR_CONF_KEY)) {
      conf.set(host, VisibilityController.class.getName());
    }
    conf.setBoolean("hbase.security.authorization", true);
    HBASE.startMiniCluster(1);
    DistributedFileSystem hdfs = HBASE.getDFSCluster().getFileSystem();
    hdfs.mkdirs(new Path("/zone"));
    hdfs.createEncryptionZone(new Path("/zone"), "zone");
  }

  @AfterAll
  static void stop() throws IOException {
    HBASE.shutdownMiniCluster();
  }

  private Run load(String table, String more) throws IOException {
    return Run.inProcess(
        HBASE.getConfiguration(),
        Progress.SILENT,
        Run.words(
            "load --table % --input % --buckets 100 --regions 1 " + Sample.OPTIONS + " " + more,
            table,
            sample.writeTo(folder, "a.csv")));
  }

  private static void createEncrypted(String table) throws IOException {
    HBASE
        .getAdmin()
        .createTable(
            TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))
                        .setEncryptionType("AES")
                        .build())
                .build());
  }

  /** Returns all the bytes of a table's HFiles. */
  private static String stored(String table) throws IOException {
    TableName name = TableName.valueOf(table);
    HBASE.flush(name);
    StringBuilder bytes = new StringBuilder();
    for (String file :
        HBASE
            .getMiniHBaseCluster()
            .getRegions(name)
            .get(0)
            .getStoreFileList(new byte[][] {{'d'}})) {
      try (InputStream in = HBASE.getTestFileSystem().open(new Path(file))) {
        bytes.append(new String(in.readAllBytes(), java.nio.charset.StandardCharsets.ISO_8859_1));
      }
    }
    return bytes.toString();
  }

  @Test
  void anEncryptedFamilyIsPutAndLeavesNoFile() throws IOException {
    load("plain", "").ok();
    assertThat(stored("plain")).as("a family that is not encrypted").contains("secret");
    createEncrypted("t");

    assertThat(load("t", "--mode bulk").exits(2).text("error")).contains("encrypted", "--mode put");
    load("t", "").ok();
    assertThat(
            HBASE.getTestFileSystem().getContentSummary(new Path("saltload-work/t")).getFileCount())
        .isZero();

    assertThat(stored("t")).isNotEmpty().doesNotContain("secret");
    assertThat(Clusters.contents(HBASE.getConnection(), "t")).isEqualTo(sample.rows);
  }

  @Test
  void aWorkFolderInAnotherZoneIsRefusedInThePlan() throws IOException {
    assertThat(load("zoned", "--work-dir /zone/work").exits(2).text("error"))
        .contains("encryption zone", "--work-dir");
    load("zoned", "--work-dir /zone/work --mode put").ok();

    assertThat(Clusters.contents(HBASE.getConnection(), "zoned")).isEqualTo(sample.rows);
  }

  @Test
  void aCopyThatWouldDropLabelsMustBeAllowed() throws IOException {
    load("labelled", "").ok();
    String copy = "load --table copy --source-table labelled --regions 1 --json";
    assertThat(
            Run.inProcess(HBASE.getConfiguration(), Progress.SILENT, Run.words(copy))
                .exits(2)
                .text("error"))
        .contains("--allow no-labels");
    Run.inProcess(HBASE.getConfiguration(), Progress.SILENT, Run.words(copy + " --allow no-labels"))
        .ok();
    assertThat(Clusters.contents(HBASE.getConnection(), "copy")).isEqualTo(sample.rows);
  }

  @Test
  void aWorkFolderInAZoneKeepsTheSavedCells() throws IOException {
    createEncrypted("kept");
    load("kept", "--work-dir /zone/work").ok();
    assertThat(load("kept", "--work-dir /zone/work --force").ok().text("saved"))
        .contains("/zone/work");
  }
}

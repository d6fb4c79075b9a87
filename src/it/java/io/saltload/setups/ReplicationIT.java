package io.saltload.setups;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.stored.Fixture;
import io.saltload.testing.Clusters;
import io.saltload.testing.Mini;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that replicates to a second cluster, which gets what is put and deleted but no HFile. */
@Tag("platform")
@Tag("own-jvm")
class ReplicationIT {
  private static final String CORRECT = "--replace --from 2024-01-01 --to 2024-01-02";
  private static final HBaseTestingUtility PEER = Clusters.onLoopback();
  private final String table = Mini.newTable();
  private final Sample first = Sample.minutes(0, 40, "first");
  private final Sample correction = Sample.minutes(20, 60, "fixed");
  @TempDir File folder;

  @BeforeAll
  static void start() throws Exception {
    PEER.startMiniCluster(1);
    Mini.HBASE
        .getAdmin()
        .addReplicationPeer(
            "peer",
            org.apache.hadoop.hbase.replication.ReplicationPeerConfig.newBuilder()
                .setClusterKey(PEER.getClusterKey())
                .build());
  }

  @AfterAll
  static void stop() throws IOException {
    PEER.shutdownMiniCluster();
  }

  @BeforeEach
  void fillBoth() throws Exception {
    Mini.run("create --table % --id id --regions 1", table).ok();
    Mini.HBASE.getAdmin().enableTableReplication(TableName.valueOf(table));
    Mini.load(table, first.writeTo(folder, "first.csv"), "").ok();
    awaitPeer(table, first.rows);
  }

  private static void awaitPeer(String table, Map<String, Map<String, String>> rows)
      throws Exception {
    for (int tries = 0;
        tries < 600 && !Clusters.contents(PEER.getConnection(), table).equals(rows);
        tries++) {
      Thread.sleep(100);
    }
    assertThat(Clusters.contents(PEER.getConnection(), table)).as("the peer").isEqualTo(rows);
  }

  @Test
  void aCorrectionIsPut() throws Exception {
    URI input = correction.writeTo(folder, "fixed.csv");
    assertThat(Mini.load(table, input, CORRECT + " --mode bulk").exits(2).text("error"))
        .contains("--mode put");
    assertThat(Mini.contents(table)).isEqualTo(first.rows);

    Mini.load(table, input, CORRECT).ok();

    awaitPeer(table, correction.rows);
  }

  @Test
  void aCorrectionThatTheReleaseCommittedAsHFilesIsPutBeforeItDeletes() throws Exception {
    Fixture old = Fixture.restore(Fixture.FIRST, "verified-replace");
    TableName name = TableName.valueOf(old.table());
    PEER.getAdmin().createNamespace(NamespaceDescriptor.create(old.namespace()).build());
    Mini.HBASE.getAdmin().enableTableReplication(name);
    // The peer has a row that the correction withdraws, and none of those that came as HFiles.
    try (Table source = Mini.table(old.table());
        Table peer = PEER.getConnection().getTable(name);
        ResultScanner rows = source.getScanner(new Scan())) {
      for (Result row : rows) {
        if (Bytes.toString(row.getRow()).endsWith("a")) {
          peer.put(new Put(row.getRow()).add(row.rawCells()[0]));
        }
      }
    }
    assertThat(Clusters.contents(PEER.getConnection(), old.table())).hasSize(1);

    old.run(old.commands.get(1).line).ok();

    assertThat(Mini.values(old.table())).containsExactly("b=2", "c=2");
    awaitPeer(old.table(), Mini.contents(old.table()));
  }

  @Test
  void aLoadReachesThePeer() throws Exception {
    Mini.load(table, correction.writeTo(folder, "more.csv"), "").ok();
    awaitPeer(table, Sample.merged(first, correction));
  }

  @Test
  void aCopyIsNotReplicated() throws IOException {
    String copy = Mini.newTable();
    Mini.run("load --table % --source-table % --regions 1", copy, table).ok();
    assertThat(
            Mini.HBASE
                .getAdmin()
                .getDescriptor(TableName.valueOf(copy))
                .hasGlobalReplicationScope())
        .isFalse();
  }
}

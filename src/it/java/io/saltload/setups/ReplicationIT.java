package io.saltload.setups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.job.Progress;
import io.saltload.testing.At;
import io.saltload.testing.Clusters;
import io.saltload.testing.Driver;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.TableName;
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
    Mini.load(table, first.writeTo(folder, "first.csv"), "--mode put").ok();
    awaitPeer(first.rows);
  }

  private void awaitPeer(Map<String, Map<String, String>> rows) throws Exception {
    for (int tries = 0;
        tries < 600 && !Clusters.contents(PEER.getConnection(), table).equals(rows);
        tries++) {
      Thread.sleep(100);
    }
    assertThat(Clusters.contents(PEER.getConnection(), table)).as("the peer").isEqualTo(rows);
  }

  @Test
  void theReleasesCorrectionGivesThePeerItsDeletesButNotItsRows() throws Exception {
    Driver.RELEASE
        .run(
            "load --table % --input % " + Sample.OPTIONS + " " + CORRECT,
            table,
            correction.writeTo(folder, "fixed.csv"))
        .ok();

    awaitPeer(Sample.minutes(20, 40, "first").rows);
    assertThat(Mini.contents(table)).isEqualTo(correction.rows);
  }

  @Test
  void aCorrectionMustBePut() throws Exception {
    URI input = correction.writeTo(folder, "fixed.csv");
    assertThat(Mini.load(table, input, CORRECT).exits(2).text("error")).contains("--mode put");
    assertThat(Mini.contents(table)).isEqualTo(first.rows);

    Mini.load(table, input, CORRECT + " --mode put").ok();

    awaitPeer(correction.rows);
  }

  @Test
  void aCorrectionThatTheReleaseCommittedAsHFilesIsPutBeforeItDeletes() throws Exception {
    List<String> words =
        Run.words(
            "load --table % --input % " + Sample.OPTIONS + " " + CORRECT,
            table,
            correction.writeTo(folder, "fixed.csv"));
    assertThatThrownBy(() -> Driver.RELEASE.run(At.dies("after verify"), words))
        .isInstanceOf(At.Death.class);
    words.addAll(List.of("--mode", "put"));

    Driver.ON_TIME.run(Progress.SILENT, words).ok();

    awaitPeer(correction.rows);
  }

  @Test
  void aLoadWarns() throws IOException {
    assertThat(Mini.load(table, correction.writeTo(folder, "more.csv"), "").ok().text("warnings"))
        .contains("peers will not get", "--mode put");
  }
}

package io.saltload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.Futures;
import io.saltload.local.DiskFileSystem;
import io.saltload.testing.At;
import io.saltload.testing.Clusters;
import io.saltload.testing.Faults;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.MiniHBaseCluster;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.StartMiniClusterOption;
import org.apache.hadoop.hbase.coprocessor.CoprocessorHost;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands on an HBase of their own, which stops in part or as a whole. */
@Tag("slow")
class HBaseOutageIT {
  private static final int CONNECT_SECONDS = 4;
  private static final Duration LONGER_THAN_PATIENCE = Duration.ofSeconds(2 * CONNECT_SECONDS + 2);
  private static final String DAY = " --from 2024-01-01 --to 2024-01-02";
  private static final Sample ROWS = Sample.minutes(0, 10, "v");
  private static final HBaseTestingUtility HBASE = Clusters.onLoopback();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch stopped = new CountDownLatch(1);
  @TempDir File folder;

  /** The local disk as {@code held:}, where mappers wait until they are let go. */
  public static final class HeldFileSystem extends RawLocalFileSystem {
    static final CountDownLatch REACHED = new CountDownLatch(1);
    static final CountDownLatch LET_GO = new CountDownLatch(1);

    @Override
    public URI getUri() {
      return URI.create("held:///");
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
      if (Thread.currentThread().getName().contains("Map Task")) {
        REACHED.countDown();
        try {
          LET_GO.await();
        } catch (InterruptedException e) {
          throw Futures.interrupted(e);
        }
      }
      return super.open(path, bufferSize);
    }
  }

  @BeforeAll
  static void start() throws Exception {
    Configuration conf = HBASE.getConfiguration();
    conf.set(CoprocessorHost.USER_REGION_COPROCESSOR_CONF_KEY, Faults.class.getName());
    conf.setInt("hbase.master.wait.on.regionservers.mintostart", 1);
    HBASE.startMiniCluster(
        StartMiniClusterOption.builder().numRegionServers(2).numDataNodes(1).build());
  }

  @AfterAll
  static void stop() throws IOException {
    HBASE.shutdownMiniCluster();
  }

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
  }

  /** Runs a command with a client that, left alone, would retry for many minutes. */
  private static Run run(At moment, String line) {
    Configuration conf = new Configuration(HBASE.getConfiguration());
    conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
    conf.setInt(MRJobConfig.IO_SORT_MB, 8);
    conf.set("fs.file.impl", DiskFileSystem.class.getName());
    conf.setBoolean("fs.file.impl.disable.cache", true);
    conf.set("fs.held.impl", HeldFileSystem.class.getName());
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 200);
    conf.setInt("saltload.connect.timeout.seconds", CONNECT_SECONDS);
    return Run.inProcess(conf, moment, Run.words(line + " --json"));
  }

  private String load(String table) throws IOException {
    return "load --time t --id id --buckets 2 --regions 1 --table "
        + table
        + " --input "
        + ROWS.writeTo(folder, table + ".csv");
  }

  private String loaded(String table) throws IOException {
    return run(At.never(), load(table)).ok().text("loadId");
  }

  /** Starts a command, and holds it at a moment until HBase has stopped. */
  private Future<Run> heldAt(String moment, String line) throws Exception {
    At hold = new At(moment, stopped::await);
    CountDownLatch reached = new CountDownLatch(1);
    Future<Run> command = threads.submit(() -> run(hold.andAt(moment, reached::countDown), line));
    Clusters.await(line, () -> reached.getCount() == 0 || command.isDone());
    return command;
  }

  @Test
  void commandsThatWaitForAStoppedHBaseEndButABuildGoesOn() throws Exception {
    loaded("deleted");
    Map<String, String> moments =
        Map.of(
            load("ledger"),
            "before build",
            load("bulk"),
            "before commit",
            load("impatient") + " -Dhbase.client.retries.number=1",
            "before commit",
            load("scanned"),
            "before verify",
            "delete --table deleted" + DAY,
            "before save",
            "undo --table undone --load-id " + loaded("undone"),
            "before verify",
            "verify --table verified --load-id " + loaded("verified"),
            "before verify");
    List<Future<Run>> waiting = new ArrayList<>();
    for (Map.Entry<String, String> command : moments.entrySet()) {
      waiting.add(heldAt(command.getValue(), command.getKey()));
    }
    String slowLoad = load("building").replace("file:", "held:");
    Future<Run> building = threads.submit(() -> run(At.never(), slowLoad));
    Clusters.await("a mapper runs", () -> HeldFileSystem.REACHED.getCount() == 0);

    HBASE.shutdownMiniHBaseCluster();
    stopped.countDown();
    for (Future<Run> command : waiting) {
      Run ended = command.get(2, TimeUnit.MINUTES).exits(1);
      assertThat(ended.text("error")).contains("HBase has stopped").doesNotContain("HFile");
      assertThat(ended.err).doesNotContain("\tat ");
    }

    HBASE.restartHBaseCluster(2);
    HBASE.waitUntilNoRegionsInTransition();
    HeldFileSystem.LET_GO.countDown();
    building.get().ok();
    for (String line : moments.keySet()) {
      run(At.never(), line.replace("retries.number=1", "retries.number=20")).ok();
    }
    assertThat(Clusters.contents(HBASE.getConnection(), "bulk")).hasSameSizeAs(ROWS.rows);
  }

  @Test
  void aLoadOutlivesAServerAndTheMasterAndWaitsForASlowCommit() throws Exception {
    MiniHBaseCluster servers = HBASE.getMiniHBaseCluster();
    Faults.delayBulkLoads("slow", (int) LONGER_THAN_PATIENCE.toMillis());
    At failures =
        new At(
            "before commit",
            () -> {
              ServerName master = servers.getMaster().getServerName();
              ServerName withMeta = servers.getServerHoldingMeta();
              servers.killMaster(master);
              servers.killRegionServer(withMeta);
              Thread.sleep(LONGER_THAN_PATIENCE.toMillis());
              servers.waitForMasterToStop(master, 60_000);
              servers.startMaster();
              servers.startRegionServer();
            });
    assertThat(run(failures, load("slow")).ok().number("loaded")).isEqualTo(ROWS.rows.size());
    assertThat(failures.wasReached()).isTrue();
  }
}

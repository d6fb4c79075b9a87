package io.saltload.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.saltload.internal.Futures;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;

/**
 * A real ZooKeeper, master and region server in this JVM, on the local disk and on loopback only.
 */
public final class EmbeddedHBase implements Closeable {
  private static final String LOOPBACK = "127.0.0.1";

  private final MiniZooKeeperCluster zooKeeper;
  private final LocalHBaseCluster hbase;
  private final int port;

  /** Starts HBase on a home whose lock the caller holds. */
  public EmbeddedHBase(Home home, File temp) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    conf.addResource(requireNonNull(EmbeddedHBase.class.getResource("embedded-site.xml")));
    home.configureJobs(conf, temp);
    conf.set(HConstants.HBASE_DIR, new Path(new File(home.folder, "hbase").toURI()).toString());
    conf.set("hbase.tmp.dir", new File(temp, "hbase").toString());
    zooKeeper = new MiniZooKeeperCluster(conf);
    try {
      // ZooKeeper starts empty each time, so a killed server leaves no session to wait out.
      port = zooKeeper.startup(new File(temp, "zookeeper"));
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
    pointAt(conf);
    hbase = new LocalHBaseCluster(conf, 1, 1);
    hbase.startup();
  }

  public void pointAt(Configuration conf) {
    conf.set(HConstants.ZOOKEEPER_QUORUM, LOOPBACK);
    conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port);
    // A server this near answers at once or not at all.
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 20);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 25);
  }

  /** Tells other commands that they may use this server. */
  public void share(Home home) throws IOException {
    Configuration site = new Configuration(false);
    pointAt(site);
    try (OutputStream out = FileUtils.openOutputStream(home.siteFile())) {
      site.writeXml(out);
    }
    Files.writeString(home.pidFile().toPath(), ProcessHandle.current().pid() + "\n");
  }

  boolean isUp() {
    return !hbase.getLiveMasters().isEmpty() && !hbase.getLiveRegionServers().isEmpty();
  }

  @Override
  public void close() throws IOException {
    // HBase may list its leftover threads on standard output, where results go.
    PrintStream results = System.out;
    System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    try {
      hbase.shutdown();
      zooKeeper.shutdown();
    } finally {
      System.setOut(results);
    }
  }
}

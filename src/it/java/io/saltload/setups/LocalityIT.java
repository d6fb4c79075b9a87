package io.saltload.setups;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Run;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.StartMiniClusterOption;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.net.StandardSocketFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three hosts on loopback addresses, each with a data node and a region server. A block has one
 * copy.
 */
@Tag("platform")
@Tag("own-jvm")
class LocalityIT {
  private static final String[] HOSTS = {"127.0.0.2", "127.0.0.3", "127.0.0.4"};

  /** The name node knows a data node by the address that it calls from. */
  public static final class FromOwnAddress extends StandardSocketFactory implements Configurable {
    private Configuration conf;

    @Override
    public Socket createSocket() throws IOException {
      Socket socket = super.createSocket();
      socket.bind(new InetSocketAddress(conf.get("dfs.datanode.hostname"), 0));
      return socket;
    }

    @Override
    public void setConf(Configuration conf) {
      this.conf = conf;
    }

    @Override
    public Configuration getConf() {
      return conf;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof FromOwnAddress && conf.equals(((FromOwnAddress) other).conf);
    }

    @Override
    public int hashCode() {
      return conf.hashCode();
    }
  }

  private static MiniDFSCluster startHdfs(HBaseTestingUtility hbase) throws IOException {
    Configuration[] nodes = new Configuration[HOSTS.length];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = new Configuration(false);
      nodes[i].set("dfs.datanode.address", HOSTS[i] + ":0");
      nodes[i].set(
          "hadoop.rpc.socket.factory.class.DatanodeProtocolPB", FromOwnAddress.class.getName());
    }
    hbase
        .getConfiguration()
        .setBoolean("dfs.namenode.datanode.registration.ip-hostname-check", false);
    MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(
                hbase.getConfiguration(), new File(hbase.getDataTestDir("hdfs").toUri().getPath()))
            .numDataNodes(nodes.length)
            .hosts(HOSTS)
            .dataNodeConfOverlays(nodes)
            .checkDataNodeAddrConfig(true)
            .build();
    hdfs.waitActive();
    return hdfs;
  }

  @Test
  void eachFileLiesOnItsRegionsHost(@TempDir Path folder) throws Exception {
    HBaseTestingUtility hbase = Clusters.onLoopback();
    hbase.getConfiguration().setInt("dfs.replication", 1);
    // Among three nodes, any that has an open file counts as too busy to be chosen.
    hbase.getConfiguration().setBoolean("dfs.namenode.redundancy.considerLoad", false);
    hbase.getConfiguration().set("dfs.datanode.http.address", "127.0.0.1:0");
    hbase.getConfiguration().set("dfs.datanode.ipc.address", "127.0.0.1:0");
    hbase.setDFSCluster(startHdfs(hbase));
    hbase.startMiniCluster(StartMiniClusterOption.builder().numRegionServers(1).build());
    try {
      List<ServerName> servers = new ArrayList<>();
      for (String host : HOSTS) {
        Configuration own = new Configuration(hbase.getConfiguration());
        own.set("hbase.unsafe.regionserver.hostname", host);
        own.set("hbase.regionserver.ipc.address", host);
        own.setInt(HConstants.REGIONSERVER_PORT, 0);
        HRegionServer server = new HRegionServer(own);
        server.start();
        server.waitForServerOnline();
        servers.add(server.getServerName());
      }
      // Until a server's first report, the master moves a region meant for it to any other.
      hbase.waitFor(
          60_000,
          () ->
              hbase
                  .getMiniHBaseCluster()
                  .getMaster()
                  .getServerManager()
                  .createDestinationServersList()
                  .containsAll(servers));
      Configuration conf = new Configuration(hbase.getConfiguration());
      conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);

      hbase.getAdmin().balancerSwitch(false, true);
      Run.inProcess(conf, null, Run.words("create --table t --key-template {id|md5} --regions 12"))
          .ok();
      List<RegionInfo> regions = hbase.getAdmin().getRegions(TableName.valueOf("t"));
      for (int i = 0; i < regions.size(); i++) {
        hbase
            .getAdmin()
            .move(regions.get(i).getEncodedNameAsBytes(), servers.get(i % servers.size()));
      }
      String load =
          "load --json --force --table t --input "
              + Files.writeString(
                      folder.resolve("a.csv"),
                      IntStream.range(0, 1000)
                          .mapToObj(i -> i + "\n")
                          .collect(joining("", "id\n", "")))
                  .toUri();

      assertThat(Run.inProcess(conf, null, Run.words(load)).ok().text("locality")).isEqualTo("1.0");
      for (int i = 0; i < regions.size(); i++) {
        assertThat(
                HRegion.computeHDFSBlocksDistribution(
                        conf,
                        hbase.getAdmin().getDescriptor(TableName.valueOf("t")),
                        regions.get(i))
                    .getBlockLocalityIndex(HOSTS[i % HOSTS.length]))
            .isEqualTo(1);
      }
      assertThat(
              Run.inProcess(conf, null, Run.words(load + " --writer hbase")).ok().text("locality"))
          .isEqualTo("1.0");
      assertThat(
              Double.parseDouble(
                  Run.inProcess(
                          conf,
                          null,
                          Run.words(load + " -Dhbase.bulkload.locality.sensitive.enabled=false"))
                      .ok()
                      .text("locality")))
          .isLessThan(1);
    } finally {
      hbase.shutdownMiniCluster();
    }
  }
}

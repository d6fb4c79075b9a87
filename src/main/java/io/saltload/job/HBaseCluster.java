package io.saltload.job;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.security.SecurityCapability;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.UserProvider;

/** A connection to an HBase that has been seen to answer, and the settings for jobs beside it. */
public final class HBaseCluster implements Cluster, Closeable {
  static final String PATIENCE_KEY = "saltload.connect.timeout.seconds";
  static final int DEFAULT_PATIENCE_SECONDS = 20;

  private final Configuration conf;
  private final Runner runner;
  public final Connection connection;

  private HBaseCluster(Configuration conf, Runner runner, Connection connection) {
    this.conf = conf;
    this.runner = runner;
    this.connection = connection;
  }

  /** Connects, or gives up within seconds. Left alone, HBase's client retries for many minutes. */
  public static HBaseCluster connect(Configuration conf) throws IOException {
    return connect(conf, new MapReduceRunner(conf));
  }

  /** The same, for jobs that something other than MapReduce runs. */
  public static HBaseCluster connect(Configuration conf, Runner runner) throws IOException {
    User user = UserProvider.instantiate(conf).getCurrent();
    FutureTask<Connection> attempt = new FutureTask<>(() -> open(conf, user));
    Futures.daemons("saltload-connect").newThread(attempt).start();
    int patience = conf.getInt(PATIENCE_KEY, DEFAULT_PATIENCE_SECONDS);
    try {
      return new HBaseCluster(conf, runner, attempt.get(patience, TimeUnit.SECONDS));
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    } catch (ExecutionException e) {
      throw unreachable(conf, Failures.rootMessage(e));
    } catch (TimeoutException e) {
      attempt.cancel(true);
      throw unreachable(conf, "no answer within " + patience + " s");
    }
  }

  private static Connection open(Configuration conf, User user) throws IOException {
    Connection connection = ConnectionFactory.createConnection(conf, user);
    try (Admin admin = connection.getAdmin()) {
      admin.listNamespaces();
      return connection;
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static SaltloadException unreachable(Configuration conf, String why) {
    return new SaltloadException(
        SaltloadException.Kind.CLUSTER,
        "Cannot reach HBase through %s: %s. Check that it is up, and"
            + " that hbase-site.xml is on the class path%s",
        wayIn(conf),
        why,
        User.isHBaseSecurityEnabled(conf)
            ? ", and that you have a Kerberos ticket or pass --keytab"
            : "");
  }

  /** A client finds HBase through the registry that its settings name. */
  private static String wayIn(Configuration conf) {
    String registry = conf.get("hbase.client.registry.impl", "");
    String masters = conf.get("hbase.masters", conf.get("hbase.master.hostname", "on this host"));
    if (registry.endsWith("RpcConnectionRegistry")) {
      return "the servers " + conf.get("hbase.client.bootstrap.servers", masters);
    }
    if (registry.endsWith("MasterRegistry")) {
      return "the masters " + masters;
    }
    return "the ZooKeeper quorum "
        + conf.get(HConstants.ZOOKEEPER_QUORUM)
        + " (port "
        + conf.get(HConstants.ZOOKEEPER_CLIENT_PORT)
        + ")";
  }

  @Override
  public Configuration conf() {
    return conf;
  }

  @Override
  public boolean hasLabels() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      return admin.getSecurityCapabilities().contains(SecurityCapability.CELL_VISIBILITY);
    }
  }

  @Override
  public Runner runner() {
    return runner;
  }

  @Override
  public TableStore table(TableName name) {
    return new HBaseTable(conf, connection, name);
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}

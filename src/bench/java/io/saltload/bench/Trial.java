package io.saltload.bench;

import com.google.gson.JsonObject;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Json;
import io.saltload.local.Home;
import io.saltload.local.Launcher;
import java.io.File;
import java.io.IOException;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;

/** One measurement other than Saltload's own load, in a JVM of its own. Prints a line of JSON. */
public final class Trial {
  enum Kind {
    IMPORTTSV_TEXT,
    IMPORTTSV_WHOLE,
    PHOENIX,
    PHOENIX_SINGLE_CELL,

    READ,
    QUERY
  }

  private Trial() {}

  /**
   * Takes the kind, the table, the data's shape and rows, and the input folder or the plain table.
   */
  public static void main(String[] args) {
    Launcher.runAndExit(
        () -> {
          Home home = Home.ofRunScript();
          Configuration conf =
              HBaseConfiguration.addHbaseResources(new org.apache.hadoop.mapred.JobConf());
          conf.addResource(new Path(home.siteFile().toURI()));
          File temp = home.newTemp();
          home.configureJobs(conf, temp);
          try (HBaseCluster cluster = HBaseCluster.connect(conf)) {
            System.out.println(
                run(
                    cluster,
                    Kind.valueOf(args[0]),
                    TableName.valueOf(args[1]),
                    Json.read(args[2], Dataset.class),
                    args[3]));
          } catch (Exception e) {
            throw new IOException(e);
          } finally {
            FileUtils.deleteQuietly(temp);
          }
        });
  }

  private static JsonObject run(
      HBaseCluster cluster, Kind kind, TableName table, Dataset data, String source)
      throws Exception {
    switch (kind) {
      case PHOENIX:
      case PHOENIX_SINGLE_CELL:
        return PhoenixTrial.run(
            cluster.conf(),
            table.getNameAsString(),
            data,
            source,
            kind == Kind.PHOENIX_SINGLE_CELL);
      case QUERY:
        return ReadTrial.queries(cluster.connection, table.getNameAsString(), data);
      case READ:
        return ReadTrial.run(
            cluster.connection, table.getNameAsString(), TableName.valueOf(source), data);
      default:
        return PeerTrial.run(
            cluster.conf(),
            table,
            source,
            String.join(",", data.names()),
            kind == Kind.IMPORTTSV_WHOLE);
    }
  }
}

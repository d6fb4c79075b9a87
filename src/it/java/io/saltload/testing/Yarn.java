package io.saltload.testing;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.yarn.client.api.YarnClient;

/**
 * A YARN beside {@link Mini} whose containers get only Hadoop's jars, and the job jar to run on it.
 */
public final class Yarn implements AutoCloseable {
  public final File site;
  public final File jar;
  public final YarnClient applications;
  private final MiniMRYarnCluster yarn;

  /** Starts it, and writes the site files and a copy of the job jar to a folder. */
  public Yarn(File site) throws IOException {
    this.site = site;
    Configuration conf = new Configuration(Mini.HBASE.getConfiguration());
    String jvm =
        "-Xmx400m -XX:TieredStopAtLevel=1 @" + new File("conf/jvm.options").getAbsolutePath();
    List.of(MRJobConfig.MR_AM_COMMAND_OPTS, MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS)
        .forEach(key -> conf.set(key, jvm));
    conf.setFloat(
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", 100);
    conf.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 100);
    conf.setInt(MRJobConfig.MR_AM_TO_RM_HEARTBEAT_INTERVAL_MS, 100);
    conf.setFloat("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
    yarn = new MiniMRYarnCluster("jobjar", 1);
    yarn.init(conf);
    yarn.start();
    Configuration client = new Configuration(yarn.getConfig());
    // A mini cluster would hand containers this JVM's class path. Real ones get HBase and Saltload
    // from the job.
    client.setBoolean("yarn.is.minicluster", false);
    client.set(
        "yarn.application.classpath",
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .filter(
                path ->
                    path.endsWith(".jar")
                        && !path.matches(
                            ".*/(saltload|hbase|aircompressor|parquet|orc|jts|xz|zstd|lz4|fastcsv|progressbar|jspecify|oozie|jazzer)-[^/]*"))
            .collect(joining(",")));
    client.set(MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH, "none");
    Clusters.writeSiteFiles(client, site);
    jar = new File(site, "elsewhere/saltload.jar");
    FileUtils.copyFile(Clusters.JOB_JAR, jar);
    applications = YarnClient.createYarnClient();
    applications.init(client);
    applications.start();
  }

  public ProcessBuilder command(String line, Object... values) throws IOException {
    return Clusters.hadoopJar(site, jar, Run.words(line, values));
  }

  /** Packs test classes into a jar, as a library that neither Hadoop nor Saltload has. */
  public static File library(File file, Class<?>... types) throws IOException {
    try (JarOutputStream out = new JarOutputStream(new FileOutputStream(file))) {
      for (Class<?> type : types) {
        String name = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new ZipEntry(name));
        out.write(Files.readAllBytes(Paths.get("target/test-classes", name)));
      }
    }
    return file;
  }

  @Override
  public void close() {
    applications.stop();
    yarn.stop();
  }
}

package io.saltload.setups;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.saltload.testing.Clusters;
import io.saltload.testing.Examples;
import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.Yarn;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.util.ClassUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real container shows: its class path, and its time limit. */
@Tag("platform")
@Tag("own-jvm")
class YarnIT {
  private static final String ZSTD = "hbase.io.compress.zstd.codec";
  @TempDir static File site;
  private static Yarn yarn;
  private final String table = Mini.newTable();
  @TempDir File folder;

  /**
   * Like those of hbase-compression-*, it is in a jar that only the driver and the servers have.
   */
  public static final class ServersCodec extends org.apache.hadoop.io.compress.DefaultCodec {}

  @BeforeAll
  static void start() throws IOException {
    yarn = new Yarn(site);
  }

  @AfterAll
  static void stop() {
    yarn.close();
  }

  @Test
  void aCodecsJarGoesWithTheJob() throws Exception {
    Configuration servers = Mini.conf();
    servers.set(ZSTD, ServersCodec.class.getName());
    Compression.Algorithm.ZSTD.reload(servers);
    Sample sample = Sample.minutes(0, 50, "v");
    ProcessBuilder load =
        yarn.command(
            "load -D % --table % --input % --regions 1 --compression zstd"
                + " -Dmapreduce.reduce.maxattempts=1 "
                + Sample.OPTIONS,
            ZSTD + "=" + ServersCodec.class.getName(),
            table,
            sample.writeTo(folder, "a.csv"));
    Run.of(
            withJar(
                load,
                Yarn.library(new File(folder, "codec.jar"), ServersCodec.class, YarnIT.class)))
        .ok();

    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
  }

  @Test
  void java8OnTheNodeManagersIsNamed() throws Exception {
    ProcessBuilder load =
        yarn.command(
            "load --table % --input % --regions 1 -D % -Dmapreduce.map.java.opts=-Xmx400m"
                + " -Dmapreduce.map.maxattempts=1 "
                + Sample.OPTIONS,
            table,
            Sample.minutes(0, 5, "v").writeTo(folder, "a.csv"),
            "mapreduce.map.env=JAVA_HOME=" + System.getProperty("old.java"));
    assertThat(Run.of(load).exits(2).text("error")).contains("Java 11 or later", "NodeManagers");
  }

  @Test
  void aScanThatFindsNothingForLongIsNotKilled() throws Exception {
    String oneRange = "--buckets 1 --regions 1 --mode put";
    Mini.load(table, Sample.minutes(1, 400, "old").writeTo(folder, "old.csv"), oneRange).ok();
    Sample ends = Sample.minutes(0, 1, "new");
    ends.add(Sample.START + 400 * 60_000L, "s", "new");
    String id = Mini.load(table, ends.writeTo(folder, "new.csv"), oneRange).ok().text("loadId");
    // Over 30 s between the load's two rows, against a limit of 15.
    Faults.delayCells(table, 15);

    Run.of(
            yarn.command(
                "verify --table % --load-id % -Dmapreduce.task.timeout=15000"
                    + " -Dmapreduce.task.timeout.check-interval-ms=1000"
                    + " -Dhbase.client.scanner.timeout.period=6000 -Dhbase.rpc.timeout=6000"
                    + " -Dmapreduce.map.maxattempts=1",
                table, id))
        .ok();
  }

  @Test
  void aTableGoesOutAndInAgainAsJobs() throws Exception {
    Sample sample = Sample.minutes(0, 50, "");
    Mini.load(table, sample.writeTo(folder, "a.csv"), "--regions 1").ok();
    String copy = Mini.newTable();
    Run.of(
            yarn.command(
                "load --table % --source-table % --regions 1 --key-order id-first --cells packed"
                    + " --types v=long",
                copy, table))
        .ok();
    assertThat(Run.of(yarn.command("count --table % --json", copy)).ok().number("rows"))
        .isEqualTo(50);
    Run.of(yarn.command("export --table % --out /exports/" + copy, copy)).ok();

    String back = Mini.newTable();
    Mini.run("load --table % --input /exports/" + copy + " --time saltload_time --id id", back)
        .ok();
    assertThat(Mini.contents(back)).isEqualTo(sample.rows);
  }

  @Test
  void theManualsMapReduceExampleRuns() throws Exception {
    Mini.load(table, Sample.minutes(0, 70, "v").writeTo(folder, "a.csv"), "--regions 2").ok();
    File out = new File(folder, "out");
    ProcessBuilder job =
        Clusters.hadoopJar(
            site,
            Examples.fromManual("RowsBySensor", Clusters.platformClassPath(), folder),
            Run.words("RowsBySensor % 2024-01-01T01:00:00Z %", table, out.toURI()));
    // Hadoop has Gson, which these tests otherwise hide from the job jar.
    Run.of(withJar(withJar(job, ClassUtil.findContainingJar(Gson.class)), Examples.LIBRARY)).ok();
    assertThat(new File(out, "part-r-00000"))
        .hasContent("s0\t1\ns1\t1\ns2\t1\ns3\t1\ns4\t2\ns5\t2\ns6\t2\n");
  }

  /** As HADOOP_CLASSPATH does. */
  private static ProcessBuilder withJar(ProcessBuilder process, Object jar) {
    int classPath = process.command().indexOf("-cp") + 1;
    process.command().set(classPath, process.command().get(classPath) + ":" + jar);
    return process;
  }
}

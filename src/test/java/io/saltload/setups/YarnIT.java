package io.saltload.setups;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.Yarn;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real container shows: its class path, and its time limit. */
@Tag("platform")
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
    int classPath = load.command().indexOf("-cp") + 1;
    load.command()
        .set(
            classPath,
            load.command().get(classPath)
                + ":"
                + Yarn.library(new File(folder, "codec.jar"), ServersCodec.class, YarnIT.class));
    Run.of(load).ok();

    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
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
}

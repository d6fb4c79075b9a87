package io.saltload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.AnnouncingDriver;
import io.saltload.testing.At;
import io.saltload.testing.Clusters;
import io.saltload.testing.Faults;
import io.saltload.testing.Meddling;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.MiniHBaseCluster;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded rounds of a load under faults. After the rerun the table must equal the input. */
@Tag("chaos")
@Tag("own-jvm")
class ChaosIT {
  private enum Fault {
    KILL,
    FAILED_TASK,
    STOPPED_SERVER,
    SPLIT,
    MERGE,
    MOVE,
    DELETED_HFILE,
    DAMAGED_HFILE,
    SKIPPED_HFILE,
    SPLIT_IN_COMMIT,
    MASKING_DELETE
  }

  private static final int ROUNDS = Integer.getInteger("chaos.rounds", 33);
  private static final long SEED = Long.getLong("chaos.seed", 1);
  private static final List<String> MOMENTS =
      List.of("before build", "before commit", "after commit", "before verify");
  private static final List<Fault> FAULTS = List.of(Fault.values());

  @TempDir File folder;
  private final Map<String, Integer> tally = new TreeMap<>();

  @Test
  void everyRerunEndsWithTheInput() throws Exception {
    Clusters.writeSiteFiles(Mini.conf(), new File(folder, "site"));
    for (int round = 0; round < ROUNDS; round++) {
      play(round, new SplittableRandom(SEED * 1000 + round));
    }
    tally.forEach((what, count) -> System.out.println("chaos: " + what + " x" + count));
  }

  private void play(int round, SplittableRandom random) throws Exception {
    String table = Mini.newTable();
    Sample sample = Sample.minutes(0, 2000 + random.nextInt(3000), "r" + round);
    String input = "flaky://" + sample.writeTo(folder, table + "/a.csv").getPath();
    // An odd number of faults, so that each meets both proofs.
    String options = "--regions 4 --verify " + (round % 2 == 0 ? "files" : "full");
    // Every third round corrects an older, longer delivery.
    if (round % 3 == 2) {
      Mini.load(table, Sample.minutes(0, 6000, "old").writeTo(folder, table + "/old.csv"), options)
          .ok();
      options += " --replace --from 2024-01-01 --to 2025-01-01";
    }
    Set<Fault> faults =
        new LinkedHashSet<>(
            List.of(FAULTS.get(round % FAULTS.size()), FAULTS.get(random.nextInt(FAULTS.size()))));
    List<Integer> exits = new ArrayList<>();
    boolean loaded = false;
    for (Fault fault : faults) {
      // A finished load would do nothing, so the second fault gets a new one.
      int exit =
          suffer(fault, table, input, loaded ? options + " --force" : options, random, sample);
      if (fault == Fault.MASKING_DELETE && exit == 4) {
        // The marker hides that timestamp for good.
        exit = Mini.load(table, input, options + " --force").ok().exit;
        tally.merge("MASKING_DELETE caught", 1, Integer::sum);
      }
      loaded = exit == 0;
      exits.add(exit);
      tally.merge(
          fault + (round % 2 == 0 ? ", files," : ", full,") + " exit " + exit, 1, Integer::sum);
      if (loaded) {
        assertThat(Mini.contents(table))
            .as("round %d said verified after %s", round, fault)
            .isEqualTo(sample.rows);
      }
    }
    Run rerun = Mini.load(table, input, options).ok();
    assertThat(Mini.contents(table)).as("round %d, after %s", round, faults).isEqualTo(sample.rows);
    tally.merge("rerun " + rerun.text("status"), 1, Integer::sum);
    System.out.println(
        "chaos: round "
            + round
            + " "
            + faults
            + " exits "
            + exits
            + ", then "
            + rerun.text("status"));
    Mini.HBASE.deleteTable(TableName.valueOf(table));
  }

  private int suffer(
      Fault fault,
      String table,
      String input,
      String options,
      SplittableRandom random,
      Sample sample)
      throws Exception {
    String moment =
        fault.name().matches(".*(HFILE|COMMIT|DELETE)")
            ? "before commit"
            : MOMENTS.get(random.nextInt(MOMENTS.size()));
    if (fault == Fault.KILL) {
      return kill(
          table,
          input,
          options,
          options.contains("replace") && random.nextBoolean() ? "before clear" : moment,
          random.nextInt(600));
    }
    At harm = new At(moment, () -> inflict(fault, table, moment, random, sample));
    int exit =
        Run.inProcess(
                Meddling.conf(),
                harm,
                Run.words(
                    "load --table % --input % " + Sample.OPTIONS + " " + options, table, input))
            .exit;
    Meddling.atNextHFile(null);
    Faults.mend(table);
    Files.deleteIfExists(new File(folder, table + "/_fail").toPath());
    return exit;
  }

  private int kill(String table, String input, String options, String moment, int delayMillis)
      throws Exception {
    List<String> command =
        Clusters.java(new File(folder, "site") + ":" + System.getProperty("java.class.path"));
    command.add(AnnouncingDriver.class.getName());
    command.addAll(
        Run.words("load --table % --input % " + Sample.OPTIONS + " " + options, table, input));
    Process driver =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try (BufferedReader moments =
        new BufferedReader(new InputStreamReader(driver.getInputStream(), UTF_8))) {
      if (moments.lines().anyMatch(moment::equals)) {
        Thread.sleep(delayMillis);
        driver.destroyForcibly();
      }
      return driver.waitFor();
    }
  }

  private void inflict(
      Fault fault, String table, String moment, SplittableRandom random, Sample sample)
      throws Exception {
    switch (fault) {
      case SKIPPED_HFILE:
        Meddling.atNextHFile(file -> Mini.HBASE.getTestFileSystem().delete(file, false));
        break;
      case SPLIT_IN_COMMIT:
        Meddling.atNextHFile(file -> Mini.split(table, "" + (30 + random.nextInt(10))));
        break;
      case MASKING_DELETE:
        try (Table raw = Mini.table(table)) {
          raw.delete(
              new Delete(
                  Bytes.toBytes(
                      List.copyOf(sample.rows.keySet()).get(random.nextInt(sample.rows.size())))));
        }
        break;
      case FAILED_TASK:
        if (moment.equals("before build")) {
          Sample.write(folder, table + "/_fail", "");
        } else {
          Faults.failAfter(table, Faults.Operation.SCAN, random.nextInt(50));
        }
        break;
      case STOPPED_SERVER:
        MiniHBaseCluster cluster = Mini.HBASE.getMiniHBaseCluster();
        HRegionServer victim =
            cluster.getRegions(TableName.valueOf(table)).stream()
                .findFirst()
                .map(
                    region ->
                        cluster.getRegionServer(
                            cluster.getServerWith(region.getRegionInfo().getRegionName())))
                .orElseThrow();
        cluster.startRegionServerAndWait(60_000);
        cluster.killRegionServer(victim.getServerName());
        break;
      case SPLIT:
        Mini.split(table, "" + (10 + random.nextInt(10)));
        break;
      case MERGE:
        Mini.merge(table, "50", "75");
        break;
      case MOVE:
        Mini.move(table, "30");
        break;
      default:
        for (Path file : Mini.hfiles(table)) {
          if (random.nextBoolean() || file.equals(Mini.hfiles(table).get(0))) {
            harm(file, fault == Fault.DAMAGED_HFILE, random);
          }
        }
    }
  }

  private static void harm(Path file, boolean damage, SplittableRandom random) throws IOException {
    FileSystem fs = Mini.HBASE.getTestFileSystem();
    byte[] bytes;
    try (InputStream in = fs.open(file)) {
      bytes = in.readAllBytes();
    }
    fs.delete(file, false);
    if (damage) {
      bytes[random.nextInt(bytes.length)] ^= 0x55;
      try (OutputStream out = fs.create(file)) {
        out.write(bytes);
      }
    }
  }
}

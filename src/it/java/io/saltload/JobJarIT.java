package io.saltload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Clusters;
import io.saltload.testing.Columnar;
import io.saltload.testing.Faults;
import io.saltload.testing.FlakyFileSystem;
import io.saltload.testing.Mini;
import io.saltload.testing.OozieLauncher;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.Yarn;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jar, copied elsewhere, on HDFS, YARN and HBase with only their jars on the class
 * path.
 */
@Tag("own-jvm")
class JobJarIT {
  @TempDir static File site;
  private static Yarn yarn;
  private final String table = Mini.newTable();
  private final Sample sample = Sample.minutes(0, 120, "v");
  @TempDir File folder;

  @BeforeAll
  static void start() throws IOException {
    yarn = new Yarn(site);
  }

  @AfterAll
  static void stop() {
    yarn.close();
  }

  @Test
  void holdsOnlyItsOwnClassesAndNoEmbeddedHBase() throws IOException {
    try (JarFile entries = new JarFile(yarn.jar)) {
      assertThat(entries.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(
              name ->
                  name.startsWith("io/saltload/") && !name.matches("io/saltload/(local|bench)/.*"));
    }
  }

  @Test
  void loadsOnYarnThroughARetriedTask() throws Exception {
    File library =
        Yarn.library(
            new File(folder, "flaky.jar"), FlakyFileSystem.class, FlakyFileSystem.Failing.class);
    Sample.write(folder, "in/a", (sample.csv() + "never,s,1\n").replace(',', '\001'));
    Sample.write(folder, "in/_fail", "");
    Run run =
        Run.of(
                yarn.command(
                        "load -libjars % -Dfs.flaky.impl="
                            + FlakyFileSystem.class.getName()
                            + " --table % --input % --delimiter \\u0001 --max-rejects 1 "
                            + Sample.OPTIONS,
                        library,
                        table,
                        "flaky://" + folder + "/in")
                    .redirectErrorStream(true))
            .ok();
    assertThat(new File(folder, "in/_fail")).doesNotExist();
    assertThat(List.of(run.number("read"), run.number("loaded"), run.number("rejected")))
        .containsExactly(121L, 120L, 1L);
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);
    assertThat(run.out).doesNotContain("INFO");
    assertThat(yarn.applications.getApplications())
        .extracting(ApplicationReport::getName)
        .contains("saltload build " + table, "saltload verify " + table);
  }

  @Test
  void loadsOnYarnEveryFormatWithNothingAddedToTheClassPath() throws Exception {
    int files = 0;
    for (String kind :
        "parquet:snappy parquet:gzip parquet:zstd parquet:lz4 orc:snappy orc:gzip orc:zstd orc:lz4 avro:snappy avro:gzip avro:zstd avro:xz"
            .split(" ", -1)) {
      // Hadoop 2 cannot write that one without native code.
      if (kind.equals("parquet:lz4") && VersionInfo.getVersion().startsWith("2.")) {
        continue;
      }
      Columnar.minutes(
          new File(folder, "in/" + files),
          kind.split(":", 2)[0],
          kind.split(":", 2)[1],
          10 * files,
          10 * ++files);
    }
    for (String codec : List.of("zst:zstd", "xz:xz", "lz4:lz4-framed", "sz:snappy-framed")) {
      try (OutputStream out =
          new org.apache.commons.compress.compressors.CompressorStreamFactory()
              .createCompressorOutputStream(
                  codec.split(":", 2)[1],
                  new FileOutputStream(new File(folder, "in/a." + codec.split(":", 2)[0])))) {
        out.write(Sample.minutes(10 * files, 10 * ++files, "").csv().getBytes(UTF_8));
      }
    }
    Run.of(
            yarn.command(
                "load --table % --input % --regions 1 --verify files " + Sample.OPTIONS,
                table,
                new File(folder, "in").toURI()))
        .ok();
    assertThat(Mini.contents(table)).isEqualTo(Sample.minutes(0, 10 * files, "").rows);
  }

  /** Its jobs run in the driver, which is many times as quick. */
  @Test
  @Tag("slow")
  void loadsProvesBothWaysUndoesAndExports() throws Exception {
    String local = " -Dmapreduce.framework.name=local --json --table " + table;
    String load = "load --input % --verify % " + Sample.OPTIONS + local;
    Run first = Run.of(yarn.command(load, sample.writeTo(folder, "a.csv"), "full")).ok();
    Run second =
        Run.of(yarn.command(load, Sample.minutes(60, 180, "w").writeTo(folder, "b.csv"), "files"))
            .ok();
    assertThat(
            List.of(
                first.text("writer"),
                first.text("proof"),
                second.text("proof"),
                second.text("overwritten")))
        .containsExactly("rows", "full", "files", "60");

    Run.of(yarn.command("undo --load-id %" + local, second.text("loadId"))).ok();
    assertThat(Mini.contents(table)).isEqualTo(sample.rows);

    String copy = Mini.newTable();
    Run.of(yarn.command("export --out %" + local, "/exports/" + table)).ok();
    Run.of(
            yarn.command(
                "load --input % --time saltload_time --id id" + local.replace(table, copy),
                "/exports/" + table))
        .ok();
    assertThat(Mini.contents(copy)).isEqualTo(sample.rows);
  }

  @Test
  @Tag("slow")
  void sigtermKillsTheJob() throws Exception {
    Process driver =
        yarn.command(
                "load --table % --input % --regions 1 " + Sample.OPTIONS,
                table,
                sample.writeTo(folder, "a.csv"))
            .start();
    Callable<Optional<ApplicationReport>> job =
        () ->
            yarn.applications.getApplications().stream()
                .filter(app -> app.getName().endsWith(" " + table))
                .findFirst();
    Clusters.await("the job is submitted", () -> job.call().isPresent());
    driver.destroy();
    assertThat(driver.waitFor()).isNotZero();
    Clusters.await(
        "the job ends",
        () ->
            job.call().orElseThrow().getFinalApplicationStatus()
                != FinalApplicationStatus.UNDEFINED);
    assertThat(job.call().orElseThrow().getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.KILLED);
  }

  @Test
  void anUnreachableHBaseExitsOneAndNamesTheQuorum() throws Exception {
    int port;
    try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = closed.getLocalPort();
    }
    Run run =
        Run.of(yarn.command("status --table t --json -Dhbase.zookeeper.quorum=localhost:" + port))
            .exits(1);
    assertThat(run.text("error")).contains("quorum localhost:" + port);
  }

  @Test
  @Tag("slow")
  void runsAsAnOozieAction() throws Exception {
    sample.writeTo(folder, "2024-01-01.csv");
    String feed =
        "table="
            + table
            + "\nregions=1\ntime=t\nid=id\ninput="
            + folder.toURI()
            + "{yyyy-MM-dd}.csv\n";
    assertThat(oozie(feed, "yarn").out).contains("The action returned");
    assertThat(captured())
        .containsEntry("status", "loaded")
        .containsEntry("loaded", "120")
        .containsEntry("filesHeld", "0")
        .containsEntry("verified", "true")
        .containsKey("loadId");
    assertThat(yarn.applications.getApplications())
        .filteredOn(app -> app.getApplicationTags().contains("oozie-test"))
        .hasSize(2);

    Sample.minutes(0, 100, "v").writeTo(folder, "2024-01-01.csv");
    assertThat(oozie(feed, "local").out).contains("The action exited 3");
    assertThat(captured()).containsEntry("filesHeld", "1");
    assertThat(oozie(feed.replace("id=id", "id=v"), "local").out).contains("The action exited 2");

    assertThat(oozie("upkeep-workflow.xml", "clean", feed, "local").out)
        .contains("The action returned");
    Sample.write(folder, "retention.properties", "table=" + table + "\nolder-than=1d\n");
    oozie("upkeep-workflow.xml", "retain", feed, "local");
    assertThat(captured()).containsEntry("removed", "120");

    Sample.minutes(0, 130, "v").writeTo(folder, "2024-01-01.csv");
    Faults.failAfter(table, Faults.Operation.SCAN, 0);
    assertThat(oozie(feed, "local").out).contains("The action threw", "The same command resumes");
  }

  private Properties captured() throws IOException {
    Properties captured = new Properties();
    captured.load(new StringReader(Files.readString(new File(folder, "captured").toPath())));
    return captured;
  }

  private Run oozie(String feed, String framework) throws Exception {
    return oozie("workflow.xml", "load", feed, framework);
  }

  /** Runs an action's own main class and arguments. */
  private Run oozie(String file, String node, String feed, String framework) throws Exception {
    String workflow =
        Files.readString(Paths.get("jobs/oozie", file))
            .replaceFirst("(?s).*<action name=\"" + node + "\"(.*?)</action>.*", "$1")
            .replace("${cleanAfter}", "7d")
            .replace("${from}", "2024-01-01T00:00Z")
            .replace("${to}", "2024-01-01T01:00Z");
    Function<String, List<String>> elements =
        name ->
            Pattern.compile("<" + name + ">(.*)</")
                .matcher(workflow)
                .results()
                .map(found -> found.group(1))
                .collect(toList());
    Sample.write(folder, "feed.properties", feed);
    Configuration action = new Configuration(false);
    action.set("oozie.action.java.main", elements.apply("main-class").get(0));
    action.set(MRJobConfig.JOB_TAGS, "oozie-test");
    action.set(MRConfig.FRAMEWORK_NAME, framework);
    try (OutputStream out = new FileOutputStream(new File(folder, "action.xml"))) {
      action.writeXml(out);
    }
    String launcher = "io/saltload/testing/OozieLauncher.class";
    FileUtils.copyFile(
        new File("target/test-classes", launcher), new File(folder, "launcher/" + launcher));
    String oozieJars =
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .filter(path -> path.contains("/oozie-"))
            .collect(joining(":"));
    List<String> command =
        Clusters.java(
            String.join(
                ":",
                site.toString(),
                Clusters.platformClassPath(),
                oozieJars,
                folder + "/launcher",
                yarn.jar.toString()));
    command.addAll(
        List.of(
            "-Doozie.action.conf.xml=" + folder + "/action.xml",
            "-Doozie.action.output.properties=" + folder + "/captured",
            "-Doozie.job.launch.time=0",
            OozieLauncher.class.getName()));
    command.addAll(elements.apply("arg"));
    return Run.of(new ProcessBuilder(command).directory(folder).redirectErrorStream(true)).ok();
  }
}

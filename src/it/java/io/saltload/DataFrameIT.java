package io.saltload;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.client.ScanQuery;
import io.saltload.internal.layout.Column;
import io.saltload.testing.Clusters;
import io.saltload.testing.Examples;
import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.Standalone;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * PySpark programs under spark-submit, with executors in JVMs of their own. Each program in
 * src/it/python asserts what it can see itself.
 */
@Tag("spark")
@Tag("own-jvm")
class DataFrameIT {
  @TempDir static File folder;
  private static Standalone spark;

  private final String table = Mini.newTable();

  @BeforeAll
  static void start() throws Exception {
    Configuration site = new Configuration(false);
    Stream.of(
            HConstants.ZOOKEEPER_QUORUM,
            HConstants.ZOOKEEPER_CLIENT_PORT,
            FileSystem.FS_DEFAULT_NAME_KEY,
            "dfs.replication")
        .forEach(key -> site.set(key, Mini.conf().get(key)));
    Clusters.writeSiteFiles(site, folder);
    spark = new Standalone(folder, "");
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  private static List<String> run(String options, String program, Object... args) throws Exception {
    return Run.of(
            spark.submit(
                options.isEmpty() ? List.of() : Run.words(options),
                Standalone.program(program),
                args))
        .ok()
        .out
        .lines()
        .collect(toList());
  }

  @Test
  void theJarHasNoClassOfSparksAndTheOthersNeedNone() throws IOException {
    Set<String> own = classesIn(Standalone.JAR);
    for (File jar : new File(Standalone.home(), "jars").listFiles()) {
      assertThat(classesIn(jar).stream().filter(own::contains)).as(jar.getName()).isEmpty();
    }
    for (File jar : List.of(Clusters.JOB_JAR, new File(Examples.LIBRARY))) {
      assertThat(classesIn(jar)).noneMatch(name -> name.contains("/spark/"));
    }
  }

  private static Set<String> classesIn(File jar) throws IOException {
    try (ZipFile entries = new ZipFile(jar)) {
      return entries.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .collect(toSet());
    }
  }

  @Test
  void theManualsExampleRuns() throws Exception {
    String example =
        Files.readString(Paths.get("docs/spark.md")).split("```python\n", 2)[1].split("```", 2)[0];
    assertThat(
            Run.of(spark.submit(List.of(), new File(Sample.write(folder, "example.py", example))))
                .ok()
                .out)
        .contains("loaded 3", "21.5");
    Run status = Mini.run("status --table sensors --json").ok();
    assertThat(status.each("loads", "state")).containsExactly("done");
    Mini.run("undo --table sensors --load-id %", status.each("loads", "loadId").get(0)).ok();
    assertThat(Mini.cells("sensors")).isEmpty();
  }

  @Test
  void aDataFrameGivesTheCellsOfItsParquetFilesInAnyZone() throws Exception {
    List<String> cases =
        run(
            "-c spark.executor.extraJavaOptions=-Duser.timezone=Asia/Kolkata --driver-java-options"
                + " -Duser.timezone=America/St_Johns",
            "every_type",
            table);
    assertThat(cases)
        .filteredOn(line -> line.startsWith("load "))
        .hasSize(6)
        .allSatisfy(
            line -> {
              String name = line.split(" ", -1)[2];
              Mini.run(line).ok();
              assertThat(Mini.cells(name + "_spark")).isNotEmpty().isEqualTo(Mini.cells(name));
            });
  }

  @Test
  void aWriteHasWhatALoadHas() throws Exception {
    run("", "writes", table);
    assertThat(Mini.run("status --table % --json", table).ok().each("loads", "state"))
        .contains("failed", "done");
    assertThat(Mini.workFiles(table, ".attempts")).isEmpty();
    assertThat(
            Mini.HBASE
                .getMiniHBaseCluster()
                .getRegions(TableName.valueOf(table + "_stock"))
                .get(0)
                .getStores()
                .get(0)
                .getStorefiles())
        .isNotEmpty()
        .map(file -> file.getReader().getHFileReader())
        .allSatisfy(
            file ->
                assertThat(
                        file.getFileContext().getCompression() + " " + file.getDataBlockEncoding())
                    .isEqualTo("GZ ROW_INDEX_V1"));
  }

  @Test
  void faultsOfTasksNeverGiveAWrongProof() throws Exception {
    run(
        "-c spark.speculation=true -c spark.speculation.quantile=0.5 --executor-cores 1  -c"
            + " spark.executor.memory=2g",
        "faults",
        table,
        new File(folder, table));
  }

  @Test
  void aKilledApplicationResumes() throws Exception {
    AtomicInteger commits = Faults.delayBulkLoads(table, 2000);
    Process application =
        spark
            .submit(List.of(), Standalone.program("named"), table)
            .redirectErrorStream(true)
            .redirectOutput(new File(folder, table + ".log"))
            .start();
    Clusters.await("the commit begins", () -> commits.get() > 0 || !application.isAlive());
    Standalone.kill(application);
    assertThat(Mini.run("status --table % --json", table).ok().each("loads", "state"))
        .containsExactly("committing");
    Faults.delayBulkLoads(table, 0);
    assertThat(run("", "named", table)).containsSubsequence("loaded", "already-loaded");
    assertThat(Mini.run("status --table % --json", table).ok().each("loads", "state"))
        .containsExactly("done");
    assertThat(Mini.contents(table)).hasSize(2000);
  }

  @Test
  void pushedQueriesEqualUnpushedOnes() throws Exception {
    run("", "reads", table);
  }

  @Test
  void theServersLeaveOutTheColumnsThatAreNotNeeded() throws IOException {
    Mini.load(
            table,
            Sample.write(
                folder,
                table + ".jsonl",
                "{'t':'2024-01-01','id':'a','v':1,'w':2}\n{'t':'2024-01-02','id':'a','w':3}\n"
                    .replace('\'', '"')),
            "")
        .ok();
    try (SaltedRows rows = SaltedRows.open(Mini.connection(), table, null);
        Stream<DecodedRow> found =
            rows.scan(ScanQuery.all().needing(List.of(new Column("d", "v"))))) {
      assertThat(found.map(row -> row.cells().keySet()))
          .containsExactly(Set.of("d:id", "d:v"), Set.of("d:id"));
    }
  }

  @Test
  void lakeTablesLoadAsTheyStand() throws Exception {
    String jars =
        Stream.concat(
                Stream.of(Standalone.JAR), Arrays.stream(new File("target/lakes").listFiles()))
            .map(File::getAbsolutePath)
            .collect(joining(","));
    run("--jars " + jars, "lakes", table);
    for (String lake : List.of("delta", "iceberg")) {
      assertThat(Mini.values(table + lake)).containsExactly("s0=old", "s1=new", "s3=old");
      assertThat(Mini.load(table, "/lakes/" + lake, "").exits(2).text("error"))
          .contains("docs/spark.md");
    }
  }
}

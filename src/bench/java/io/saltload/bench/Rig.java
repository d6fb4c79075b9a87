package io.saltload.bench;

import static io.saltload.SaltloadException.badOptions;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import io.saltload.internal.Futures;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.local.EmbeddedHBase;
import io.saltload.local.Home;
import io.saltload.local.Launcher;
import io.saltload.table.SaltedTable;
import io.saltload.table.TableRow;
import io.saltload.write.TableOptions;
import io.saltload.write.load.Creation;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.jspecify.annotations.Nullable;

/** An HBase of the benchmark's own, and the contestants, each in a new JVM with the same heap. */
final class Rig implements Closeable {

  private static final int CHECKED_ROWS = 200;

  private final Home home;
  private final FileChannel lock;
  private final EmbeddedHBase hbase;
  private final HBaseCluster cluster;
  private final String heap;
  private final @Nullable String otherCheckout;
  private int made;

  Rig(String heap, @Nullable String otherCheckout) throws IOException {
    this.heap = heap;
    this.otherCheckout = otherCheckout;
    home = new Home(new File(Home.ofRunScript().newTemp(), "bench"));
    lock = requireNonNull(home.lockUnlessServed());
    hbase = new EmbeddedHBase(home, home.newTemp());
    hbase.share(home);
    Configuration conf = HBaseConfiguration.create();
    hbase.pointAt(conf);
    cluster = HBaseCluster.connect(conf);
  }

  File write(Dataset data, Dataset.Keys keys) throws IOException {
    return data.write(new File(home.folder, "input-" + made++), keys);
  }

  /** Creates an empty table, the same for every contestant. */
  String table(int regions, KeyFormat keys, CellFormat cells, Map<String, String> familySettings)
      throws IOException {
    TableOptions options = new TableOptions(TableName.valueOf("bench" + made++));
    options.regions = regions;
    options.keyOrder = keys;
    options.cells = cells;
    options.idColumns = Dataset.LAYOUT.idColumns();
    options.familySettings = familySettings;
    return Creation.run(cluster, options, false, Progress.SILENT).table;
  }

  String table() throws IOException {
    return table(CellFormat.COLUMNS);
  }

  String table(CellFormat cells) throws IOException {
    return table(TableOptions.DEFAULT_REGIONS, KeyFormat.TIME_FIRST, cells, Map.of());
  }

  String table(KeyFormat keys) throws IOException {
    return table(TableOptions.DEFAULT_REGIONS, keys, CellFormat.COLUMNS, Map.of());
  }

  void stopCompactions() throws IOException {
    try (Admin admin = cluster.connection.getAdmin()) {
      admin.compactionSwitch(false, List.of());
    }
  }

  long bytesOnDisk(String table) {
    return FileUtils.sizeOfDirectory(new File(home.folder, "hbase/data/default/" + table));
  }

  /** Runs the load command. Its cells are those that its proof counted. */
  JsonObject saltload(Dataset data, File input, String table, String... more) throws IOException {
    List<String> args = loadOf(input, table, more);
    JsonObject load = fork(Launcher.class, args);
    JsonObject result = load.getAsJsonObject("seconds");
    result.add("whole", load.get("whole"));
    result.add("cells", load.get("cells"));
    result.add("loadId", load.get("loadId"));
    if (args.contains("--dry-run")) {
      return checked("saltload", data, data.cells(), result);
    }
    String proof = args.contains("files") ? "files" : "full";
    if (!load.get("proof").getAsString().equals(proof)) {
      throw new IOException("The load did not have the proof " + proof);
    }
    requireValues(data, table);
    boolean packed =
        !TableLayout.storedIn(TableAdmin.require(cluster.connection, TableName.valueOf(table)))
            .orElseThrow()
            .cells()
            .namesCellsForColumns();
    return checked(
        "saltload, " + (packed ? "packed" : "columns") + ", proof " + proof,
        data,
        packed ? data.rows : data.cells(),
        result);
  }

  /** Creates an empty table under a key template. */
  String table(String template) throws IOException {
    TableOptions options = new TableOptions(TableName.valueOf("bench" + made++));
    options.keyTemplate = template;
    return Creation.run(cluster, options, false, Progress.SILENT).table;
  }

  /** Runs Saltload's importtsv: a verified load, or only as far as HFiles. */
  JsonObject importTsv(Dataset data, File input, String table, boolean commits) throws IOException {
    File hfiles = new File(home.folder, "hfiles-" + made++);
    List<String> args =
        new ArrayList<>(
            List.of(
                "importtsv",
                "--json",
                "-Dimporttsv.columns=HBASE_ROW_KEY,d:" + String.join(",d:", data.names())));
    args.addAll(commits ? List.of() : List.of("-Dimporttsv.bulk.output=" + hfiles));
    args.addAll(List.of(table, input.toString()));
    JsonObject load = fork(Launcher.class, args);
    load.add("build", load.getAsJsonObject("seconds").get("build"));
    FileUtils.deleteQuietly(hfiles);
    if (commits) {
      requireValues(data, table);
    }
    return checked("saltload importtsv", data, data.cells(), load);
  }

  /** Runs a load under --only-new, which must write this many rows. */
  JsonObject feed(File input, String table, int rows) throws IOException {
    JsonObject load = fork(Launcher.class, loadOf(input, table, "--only-new"));
    if (load.get("loaded").getAsLong() != rows) {
      throw new IOException("The feed wrote " + load.get("loaded") + " rows instead of " + rows);
    }
    System.err.println("saltload, only new, " + rows + " rows: " + load.get("seconds"));
    return load;
  }

  void delete(String table, String id) throws IOException {
    fork(Launcher.class, List.of("delete", "--table", table, "--id-value", id, "--json"));
  }

  private static List<String> loadOf(File input, String table, String... more) {
    List<String> args =
        new ArrayList<>(
            List.of(
                "load", "--table", table, "--input", input.toString(), "--time", "time", "--json"));
    args.addAll(List.of(more));
    return args;
  }

  /** Runs a contestant of SparkTrial under spark-submit, with two local task slots. */
  JsonObject spark(String kind, Dataset data, List<File> inputs, String table) throws IOException {
    String sparkHome = System.getenv("SPARK_HOME");
    if (sparkHome == null) {
      throw badOptions("The suite spark needs Spark and the jar for it; run .ci/spark bench");
    }
    File target =
        FileUtils.toFile(Rig.class.getProtectionDomain().getCodeSource().getLocation())
            .getParentFile();
    File work = new File(home.folder, "spark-" + made++);
    List<String> command =
        new ArrayList<>(
            List.of(
                sparkHome + "/bin/spark-submit", "--master", "local[2]", "--driver-memory", heap));
    Stream.of(
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.local.dir=" + home.folder)
        .forEach(setting -> command.addAll(List.of("--conf", setting)));
    String jar = target + "/saltload-spark.jar";
    command.addAll(
        List.of(
            "--driver-class-path",
            String.join(":", home.siteFile().getParent(), target + "/spark-bench-classes", jar),
            "--class",
            "io.saltload.bench.spark.SparkTrial",
            jar,
            kind,
            table,
            work.toString()));
    inputs.forEach(input -> command.add(input.toString()));
    JsonObject result = run(command);
    result.add("build", result.getAsJsonObject("seconds").get("build"));
    if (kind.equals("plain")) {
      result.addProperty("cells", PeerTrial.cellsIn(cluster.conf(), new Path(work + "/d")));
    }
    if (kind.equals("whole")) {
      requireValues(data, table);
    }
    FileUtils.deleteQuietly(work);
    return checked("spark, " + kind, data, data.cells(), result);
  }

  boolean hasOtherCheckout() {
    return otherCheckout != null;
  }

  /** Runs the build of the checkout that --beside names. */
  JsonObject otherBuild(Dataset data, File input, String table) throws IOException {
    String checkout = requireNonNull(otherCheckout);
    List<String> command = command(Launcher.class, loadOf(input, table, "--dry-run"));
    command.set(
        command.indexOf("-cp") + 1,
        checkout
            + "/target/classes:"
            + Files.readString(Paths.get(checkout, "target/platform.classpath")));
    JsonObject load = run(command);
    load.add("build", load.getAsJsonObject("seconds").get("build"));
    return checked(checkout, data, data.cells(), load);
  }

  /**
   * Leaves the server no work and the disk no files for the next contestant. Returns the megabytes
   * that the table took.
   */
  long drop(String table) throws IOException {
    long megabytes = bytesOnDisk(table) / 1_000_000;
    try (Admin admin = cluster.connection.getAdmin()) {
      admin.disableTable(TableName.valueOf(table));
      admin.deleteTable(TableName.valueOf(table));
    }
    return megabytes;
  }

  long receiptBytes(String table) {
    return FileUtils.sizeOfDirectory(new File(home.folder, "work/" + table));
  }

  void undo(String table, String loadId) throws IOException {
    fork(Launcher.class, List.of("undo", "--table", table, "--load-id", loadId, "--json"));
  }

  /** Reads rows from all through a table, and compares every value. */
  void requireValues(Dataset data, String name) throws IOException {
    try (SaltedTable table = SaltedTable.open(cluster.connection, name)) {
      for (int row = 0; row < data.rows; row += 1 + data.rows / CHECKED_ROWS) {
        Optional<TableRow> found =
            table.get(Instant.ofEpochMilli(data.millis(row)), data.sensor(row));
        if (!data.names().stream()
            .map(column -> found.flatMap(cells -> cells.text(column)).orElse(""))
            .collect(toList())
            .equals(data.values(row))) {
          throw new IOException("Table " + name + " holds other values than " + data.values(row));
        }
      }
    }
  }

  JsonObject trial(Trial.Kind kind, Dataset data, String table, Object source) throws IOException {
    JsonObject result =
        fork(Trial.class, List.of(kind.name(), table, Json.write(data), source.toString()));
    return !result.has("cells")
        ? result
        : checked(kind.name().toLowerCase(Locale.ROOT), data, data.cells(), result);
  }

  private static JsonObject checked(String who, Dataset data, long cells, JsonObject result)
      throws IOException {
    if (result.get("cells").getAsLong() != cells) {
      throw new IOException(who + " wrote " + result.get("cells") + " cells instead of " + cells);
    }
    System.err.printf(
        Locale.ROOT,
        "%s, %,d rows, %s: built in %.1f s, %.1f s in all%n",
        who,
        data.rows,
        data.shape.name().toLowerCase(Locale.ROOT),
        result.get("build").getAsDouble(),
        result.get("whole").getAsDouble());
    return result;
  }

  private JsonObject fork(Class<?> main, List<String> args) throws IOException {
    return run(command(main, args));
  }

  private List<String> command(Class<?> main, List<String> args) {
    List<String> options = new ArrayList<>(List.of("-Xms" + heap, "-Xmx" + heap));
    options.add("-Dsaltload.home=" + home.folder);
    return Launcher.javaCommand(options, main, args.toArray(String[]::new));
  }

  /** Returns a process's last line, with the time from its start to its end as "whole". */
  private JsonObject run(List<String> command) throws IOException {
    // Otherwise a contestant would share the machine with the writing of the last one's files.
    new ProcessBuilder("sync").start().onExit().join();
    File out = new File(home.folder, "trial.out");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .directory(home.folder)
            .redirectErrorStream(true)
            .redirectOutput(out)
            .start();
    try {
      process.waitFor();
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    } finally {
      process.destroyForcibly();
    }
    double whole = (System.nanoTime() - start) / 1e9;
    String lastLine =
        Files.readAllLines(out.toPath()).stream().reduce("", (earlier, later) -> later);
    if (process.exitValue() != 0) {
      System.err.print(Files.readString(out.toPath()));
      throw new IOException("A contestant failed: " + lastLine);
    }
    JsonObject result = Json.read(lastLine, JsonObject.class);
    if (result.has("cells") || result.has("seconds")) {
      result.addProperty("whole", whole);
    }
    return result;
  }

  @Override
  public void close() throws IOException {
    try (lock;
        hbase) {
      cluster.close();
    } finally {
      FileUtils.deleteQuietly(home.folder.getParentFile());
    }
  }
}

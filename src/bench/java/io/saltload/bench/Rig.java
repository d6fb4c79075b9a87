package io.saltload.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonElement;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.jspecify.annotations.Nullable;

/** An HBase of the benchmark's own, and the contestants, each in a new JVM with the same heap. */
final class Rig implements Closeable {
  private static final List<String> HEAP = List.of("-Xms1g", "-Xmx1g");

  private static final int CHECKED_ROWS = 200;

  private final Home home;
  private final FileChannel lock;
  private final EmbeddedHBase hbase;
  private final HBaseCluster cluster;
  private int made;

  Rig() throws IOException {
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
    List<String> args =
        new ArrayList<>(
            List.of(
                "load",
                "--table",
                table,
                "--input",
                input.toString(),
                "--time",
                "time",
                "--id",
                "sensor",
                "--json"));
    args.addAll(List.of(more));
    JsonObject load = requireNonNull(fork(Launcher.class, args, Long.MAX_VALUE));
    JsonObject result = load.getAsJsonObject("seconds");
    result.addProperty(
        "whole", result.asMap().values().stream().mapToDouble(JsonElement::getAsDouble).sum());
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

  void undo(String table, String loadId) throws IOException {
    fork(
        Launcher.class,
        List.of("undo", "--table", table, "--load-id", loadId, "--json"),
        Long.MAX_VALUE);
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
    return requireNonNull(trial(kind, data, table, source, Long.MAX_VALUE));
  }

  /** Returns null if the trial was still running when its time was up. */
  @Nullable JsonObject trial(
      Trial.Kind kind, Dataset data, String table, Object source, long seconds) throws IOException {
    JsonObject result =
        fork(
            Trial.class, List.of(kind.name(), table, Json.write(data), source.toString()), seconds);
    return result == null || !result.has("cells")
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
        "%s, %,d rows, %s: built in %.1f s%n",
        who,
        data.rows,
        data.shape.name().toLowerCase(Locale.ROOT),
        result.get("build").getAsDouble());
    return result;
  }

  private @Nullable JsonObject fork(Class<?> main, List<String> args, long seconds)
      throws IOException {
    List<String> options = new ArrayList<>(HEAP);
    options.add("-Dsaltload.home=" + home.folder);
    File out = new File(home.folder, "trial.out");
    Process process =
        new ProcessBuilder(Launcher.javaCommand(options, main, args.toArray(String[]::new)))
            .directory(home.folder)
            .redirectErrorStream(true)
            .redirectOutput(out)
            .start();
    try {
      if (!process.waitFor(seconds, TimeUnit.SECONDS)) {
        return null;
      }
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    } finally {
      process.destroyForcibly();
    }
    String lastLine =
        Files.readAllLines(out.toPath()).stream().reduce("", (earlier, later) -> later);
    if (process.exitValue() != 0) {
      throw new IOException(args.get(0) + " failed: " + lastLine);
    }
    return Json.read(lastLine, JsonObject.class);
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

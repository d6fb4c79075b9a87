package io.saltload.cli;

import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import io.saltload.build.BuildJob;
import io.saltload.build.BuildResult;
import io.saltload.build.Extras;
import io.saltload.build.Manifest;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputSample;
import io.saltload.internal.FamilySettings;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.job.Versions;
import io.saltload.ledger.Counts;
import io.saltload.local.DiskFileSystem;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import io.saltload.testing.WithoutHBase;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.LoadInput;
import io.saltload.write.load.plan.LoadOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Runs the real build job on the local disk, with no HBase, and reads its HFiles back. */
public final class LocalBuild {
  public final Map<String, Map<String, String>> rows = new TreeMap<>();
  public final Counts counts;
  public final BuildResult built;
  public final List<String> timeFormats;
  public final File rejects;
  public final int mapTasks;

  /** Each HFile's keys, in the order that it holds them. */
  public final List<List<String>> files = new ArrayList<>();

  public LocalBuild(File scratch, Object input, String line, Object... values) throws IOException {
    this(scratch, input, Run.words(line, values));
  }

  public LocalBuild(File scratch, Object input, List<String> more) throws IOException {
    Configuration conf = conf();
    File work = Files.createTempDirectory(scratch.toPath(), ".work").toFile();
    conf.set("hadoop.tmp.dir", work + "/tmp");
    conf.set("mapreduce.jobtracker.staging.root.dir", work + "/staging");
    List<String> words = Run.words("--table t --input %", input);
    words.addAll(more);
    LoadOptions options = options(words, conf);
    TableLayout layout =
        TableLayout.create(
                new KeyLayout(
                    Objects.requireNonNullElse(options.table.buckets, 100),
                    Objects.requireNonNullElse(options.table.idColumns, List.of())),
                Objects.requireNonNullElse(options.table.cells, CellFormat.COLUMNS))
            .withTypes(options.table.types);
    InputSample sample =
        LoadInput.sample(conf, options, Delivery.list(conf, options.inputs), layout);
    RowRules rules =
        new RowRules(conf, options.input, options.rows, layout, Set.of("d"), List.of(), sample);
    timeFormats = rules.timeFormats;
    TableDescriptor table =
        TableDescriptorBuilder.newBuilder(options.table.name)
            .setColumnFamilies(
                Stream.concat(Stream.of("d"), rules.dictionary.stream().map(Column::family))
                    .distinct()
                    .map(family -> FamilySettings.parse(family, Map.of()))
                    .collect(toList()))
            .build();
    WithoutHBase cluster = new WithoutHBase(conf);
    built =
        new BuildJob(
                cluster,
                sample.heads,
                rules,
                table,
                Objects.requireNonNullElse(options.table.splits, SplitPlan.bySalts(100, 1)),
                1,
                options.writer,
                Extras.NONE)
            .run(new Path(new File(work, "attempt").toURI()), Progress.SILENT);
    counts = built.counts;
    mapTasks = cluster.mapTasks();
    FileSystem fs = FileSystem.getLocal(conf);
    rejects = new File(work, "rejects");
    built.writeRejects(fs, new Path(rejects.toURI()), Long.MAX_VALUE);
    for (Path file : Manifest.intactFiles(fs, built.digest.hfiles()).orElseThrow()) {
      read(conf, fs, file);
    }
  }

  public static LoadOptions options(List<String> words, Configuration conf) {
    return OptionReader.load(new Arguments(Command.LOAD, GenericOptions.apply(words, conf), conf));
  }

  public static Configuration conf() {
    Configuration conf = HBaseConfiguration.create();
    conf.set("fs.defaultFS", "file:///");
    conf.set("fs.file.impl", DiskFileSystem.class.getName());
    conf.setBoolean("fs.file.impl.disable.cache", true);
    conf.setInt(MRJobConfig.IO_SORT_MB, 2);
    return conf;
  }

  private void read(Configuration conf, FileSystem fs, Path file) throws IOException {
    Set<String> keys = new LinkedHashSet<>();
    try (HFile.Reader reader = HFile.createReader(fs, file, CacheConfig.DISABLED, true, conf);
        HFileScanner cells = Versions.scannerOf(reader, conf, false)) {
      for (boolean more = cells.seekTo(); more; more = cells.next()) {
        Sample.addCell(rows, cells.getCell());
        keys.add(Bytes.toString(CellUtil.cloneRow(cells.getCell())));
      }
    }
    files.add(List.copyOf(keys));
  }

  /** Returns the rows' cells in time order. */
  public List<Map<String, String>> cells() {
    return rows.keySet().stream()
        .sorted(Comparator.comparing(key -> key.substring(3)))
        .map(rows::get)
        .collect(toList());
  }

  public List<String> column(String name) {
    return cells().stream().map(row -> row.get(name)).collect(toList());
  }

  /** Returns every reject as {@code name:line reason}. */
  public List<String> reasons() throws IOException {
    return Files.readAllLines(new File(rejects, "_reasons.jsonl").toPath()).stream()
        .map(line -> Json.read(line, JsonObject.class))
        .map(
            reason ->
                new File(reason.get("file").getAsString()).getName()
                    + ":"
                    + reason.get("line")
                    + " "
                    + reason.get("reason").getAsString())
        .collect(toList());
  }
}

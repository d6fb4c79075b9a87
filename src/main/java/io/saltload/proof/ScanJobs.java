package io.saltload.proof;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.TableAdmin;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Codecs;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.LocalRunner;
import io.saltload.job.Progress;
import io.saltload.job.TaskFiles;
import io.saltload.job.TaskSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/** Runs the MapReduce jobs that read one table through its region servers. */
public final class ScanJobs {

  public final HBaseCluster cluster;
  final TableName table;
  public final KeyFormat format;
  private final Configuration conf;
  private final Path scratch;
  final Progress progress;

  /** Each job keeps its tasks' reports in a folder under {@code scratch}, and removes it. */
  public ScanJobs(
      HBaseCluster cluster, TableName table, KeyFormat format, Path scratch, Progress progress) {
    this.cluster = cluster;
    conf = cluster.conf;
    this.table = table;
    this.format = format;
    this.scratch = scratch;
    this.progress = progress;
  }

  public Regions regions() throws IOException {
    return Regions.of(cluster.connection, table);
  }

  /** Deals the ranges, cut at region boundaries, out to tasks in runs. */
  public List<TaskSplit> byRegion(Regions regions, List<KeyRange> ranges, long tasksOnCluster) {
    List<KeyRange> parts =
        ranges.stream().flatMap(range -> regions.plan().cut(range).stream()).collect(toList());
    long tasks =
        Math.min(
            parts.size(), LocalRunner.isLocal(conf) ? LocalRunner.count(conf) : tasksOnCluster);
    List<TaskSplit> splits = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (i * tasks / parts.size() == splits.size()) {
        TaskSplit split = new TaskSplit();
        split.runNear(regions.hostsAt(parts.get(i).start()));
        splits.add(split);
      }
      splits.get(splits.size() - 1).add(new ScanItem(List.of(parts.get(i)), i, parts.get(i)), 1);
    }
    return splits;
  }

  /** Makes an item of each part that holds any of the ranges. On a cluster, each is a task. */
  public List<TaskSplit> byParts(SplitPlan parts, List<KeyRange> ranges) {
    SortedMap<Integer, List<KeyRange>> inside =
        ranges.stream()
            .flatMap(range -> parts.cut(range).stream())
            .collect(
                Collectors.groupingBy(
                    range -> parts.regionOf(range.start()), TreeMap::new, toList()));
    List<TaskSplit> splits =
        Stream.generate(TaskSplit::new)
            .limit(
                LocalRunner.isLocal(conf)
                    ? Math.min(inside.size(), LocalRunner.count(conf))
                    : inside.size())
            .collect(toList());
    int next = 0;
    for (Map.Entry<Integer, List<KeyRange>> part : inside.entrySet()) {
      splits
          .get(next++ % splits.size())
          .add(new ScanItem(part.getValue(), part.getKey(), parts.range(part.getKey())), 1);
    }
    return splits;
  }

  Findings find(
      String name, Class<? extends FindingMapper> mapper, ScanSpec spec, List<TaskSplit> splits)
      throws IOException {
    Findings findings = new Findings();
    run(name, mapper, spec, splits, Findings.class, findings::add, null);
    return findings;
  }

  /**
   * Runs a job whose tasks get {@code spec}, and hands each one's report to the reader. The files
   * that they keep, if any, become the folder {@code keepIn}.
   */
  public <R> void run(
      String name,
      Class<? extends Mapper<NullWritable, Text, NullWritable, NullWritable>> mapper,
      Object spec,
      List<TaskSplit> splits,
      Class<R> report,
      Consumer<R> reader,
      @Nullable Path keepIn)
      throws IOException {
    if (splits.isEmpty()) {
      return;
    }
    Path output = new Path(scratch, "scan-" + UUID.randomUUID());
    try {
      Job job = Jobs.create(conf, name + " " + table, output);
      Json.store(job.getConfiguration(), spec);
      job.getConfiguration().set(ScanMapper.TABLE_KEY, table.getNameAsString());
      if (!LocalRunner.isLocal(conf) && mapper == InspectingMapper.class) {
        Codecs.ship(job.getConfiguration(), TableAdmin.require(cluster.connection, table));
      }
      job.setMapperClass(mapper);
      job.setNumReduceTasks(0);
      // A second attempt would only double the load on a slow region server.
      job.setMapSpeculativeExecution(false);
      LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
      Jobs.run(job, splits, progress, () -> false);
      int reports = new TaskFiles(conf, output).readAll(ScanMapper.REPORT_PREFIX, report, reader);
      if (reports != splits.size()) {
        throw new IOException(
            "Only " + reports + " of " + splits.size() + " tasks left a report in " + output);
      }
      if (keepIn != null) {
        new TaskFiles(conf, output).moveOut(ScanMapper.KEPT_FOLDER, keepIn);
      }
    } finally {
      output.getFileSystem(conf).delete(output, true);
    }
  }
}

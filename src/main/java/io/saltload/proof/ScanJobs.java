package io.saltload.proof;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.TableAdmin;
import io.saltload.key.KeyFormat;
import io.saltload.platform.Cluster;
import io.saltload.platform.Codecs;
import io.saltload.platform.Jobs;
import io.saltload.platform.Json;
import io.saltload.platform.LocalRunner;
import io.saltload.platform.Progress;
import io.saltload.platform.TaskFiles;
import io.saltload.platform.TaskSplit;
import io.saltload.table.KeyRange;
import io.saltload.table.Regions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** Runs the MapReduce jobs that read one table through its region servers. */
public final class ScanJobs {

  final Cluster cluster;
  final TableName table;
  final KeyFormat format;
  private final Configuration conf;
  private final Path scratch;
  final Progress progress;

  /** Each job keeps its tasks' reports in a folder under {@code scratch}, and removes it. */
  public ScanJobs(
      Cluster cluster, TableName table, KeyFormat format, Path scratch, Progress progress) {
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
        String server = regions.server(regions.plan().regionOf(parts.get(i).start()));
        TaskSplit split = new TaskSplit();
        if (!server.isEmpty()) {
          split.runNear(server.substring(0, server.lastIndexOf(':')));
        }
        splits.add(split);
      }
      splits.get(splits.size() - 1).add(new ScanItem(List.of(parts.get(i)), null), 1);
    }
    return splits;
  }

  /** Gives each file of receipts a task, with the ranges that it covers. */
  public static List<TaskSplit> byReceipts(LoadDigest digest, List<KeyRange> ranges) {
    List<TaskSplit> splits = new ArrayList<>();
    for (int i = 0; i < digest.partitions.regions(); i++) {
      List<KeyRange> inside =
          ranges.stream()
              .map(digest.partitions.range(i)::intersect)
              .filter(range -> !range.isEmpty())
              .collect(toList());
      TaskSplit split = new TaskSplit();
      split.add(new ScanItem(inside, new Path(digest.receipts(), Integer.toString(i))), 1);
      splits.add(split);
    }
    return splits;
  }

  Findings find(
      String name, Class<? extends FindingMapper> mapper, ScanSpec spec, List<TaskSplit> splits)
      throws IOException {
    Findings findings = new Findings();
    run(name, mapper, spec, splits, Findings.class, findings::add);
    return findings;
  }

  /** Runs a job whose tasks get {@code spec}, and hands each one's report to the reader. */
  public <R> void run(
      String name,
      Class<? extends Mapper<NullWritable, Text, NullWritable, NullWritable>> mapper,
      Object spec,
      List<TaskSplit> splits,
      Class<R> report,
      Consumer<R> reader)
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
    } finally {
      output.getFileSystem(conf).delete(output, true);
    }
  }
}

package io.saltload.proof.scan;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Assignment;
import io.saltload.job.Cluster;
import io.saltload.job.Job;
import io.saltload.job.Progress;
import io.saltload.job.TableStore;
import io.saltload.proof.receipt.DamageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** Shares a table's key ranges out among tasks, and runs jobs on them. */
public final class TableJobs {
  public final Cluster cluster;
  public final TableStore table;
  public final KeyLayout keys;
  public final Progress progress;
  private final Path scratch;

  /** Each job works in a folder under {@code scratch}, and removes it. */
  public TableJobs(
      Cluster cluster, TableName table, KeyLayout keys, Path scratch, Progress progress) {
    this.cluster = cluster;
    this.table = cluster.table(table);
    this.keys = keys;
    this.scratch = scratch;
    this.progress = progress;
  }

  /** Returns tasks for the ranges, with a part for each region. On a cluster, each is a task. */
  public List<Assignment<TableTask.Share>> byRegion(List<KeyRange> ranges) throws IOException {
    Regions regions = table.regions();
    return byRegion(regions, ranges, regions.plan().regions());
  }

  /** Deals the ranges, cut at region boundaries, out to tasks in runs. */
  public List<Assignment<TableTask.Share>> byRegion(
      Regions regions, List<KeyRange> ranges, long tasksOnCluster) {
    List<TablePart> parts =
        cut(regions.plan(), ranges)
            .map(
                range ->
                    new TablePart(regions.plan().regionOf(range.start()), range, List.of(range)))
            .collect(toList());
    return deal(parts, tasksOnCluster, part -> regions.hostsAt(part.bounds.start()));
  }

  /**
   * Returns tasks for those of a plan's parts that hold any of the ranges. On a cluster, each is a
   * task.
   */
  public List<Assignment<TableTask.Share>> byParts(SplitPlan plan, List<KeyRange> ranges) {
    List<TablePart> parts = new ArrayList<>();
    cut(plan, ranges)
        .collect(
            Collectors.groupingBy(range -> plan.regionOf(range.start()), TreeMap::new, toList()))
        .forEach((index, inside) -> parts.add(new TablePart(index, plan.range(index), inside)));
    return deal(parts, parts.size(), part -> new String[0]);
  }

  private static Stream<KeyRange> cut(SplitPlan plan, List<KeyRange> ranges) {
    return ranges.stream().flatMap(range -> plan.cut(range).stream());
  }

  private List<Assignment<TableTask.Share>> deal(
      List<TablePart> parts, long tasksOnCluster, Function<TablePart, String[]> hosts) {
    long count = Math.min(parts.size(), cluster.runner().tasksFor(tasksOnCluster));
    List<Assignment<TableTask.Share>> tasks = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (i * count / parts.size() == tasks.size()) {
        tasks.add(
            new Assignment<>(
                new TableTask.Share(table.name(), keys.format()), hosts.apply(parts.get(i))));
      }
      tasks.get(tasks.size() - 1).spec.parts.add(parts.get(i));
    }
    return tasks;
  }

  public <R extends TableJob.Report<R>> R run(
      String name, TableJob<R> job, List<Assignment<TableTask.Share>> tasks) throws IOException {
    return run(name, job, tasks, null);
  }

  /** Returns the sum of the tasks' reports. Their files become the folder {@code keepIn}. */
  public <R extends TableJob.Report<R>> R run(
      String name, TableJob<R> job, List<Assignment<TableTask.Share>> tasks, @Nullable Path keepIn)
      throws IOException {
    R sum = job.newReport();
    for (R report : reportsOf(name, job, tasks, keepIn)) {
      if (report.damage != null) {
        throw new DamageException(report.damage);
      }
      sum.add(report);
    }
    return sum;
  }

  /** Runs any job in this table's name. */
  public <S, R> List<R> reportsOf(
      String name, Job<S, R> job, List<Assignment<S>> tasks, @Nullable Path keepIn)
      throws IOException {
    if (tasks.isEmpty()) {
      return List.of();
    }
    Path output = new Path(scratch, "scan-" + UUID.randomUUID());
    FileSystem fs = output.getFileSystem(cluster.conf());
    try {
      List<R> reports =
          cluster.runner().run(name + " " + table.name(), job, tasks, output, progress);
      if (keepIn != null
          && fs.exists(output)
          && !(fs.mkdirs(keepIn.getParent()) && fs.rename(output, keepIn))) {
        throw new IOException("Cannot move " + output + " to " + keepIn);
      }
      return reports;
    } finally {
      fs.delete(output, true);
    }
  }
}

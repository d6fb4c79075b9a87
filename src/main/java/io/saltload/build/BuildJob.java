package io.saltload.build;

import io.saltload.build.changes.ClearWriter;
import io.saltload.build.rows.RowRules;
import io.saltload.build.shuffle.RangePartitioner;
import io.saltload.build.shuffle.ShuffleMemory;
import io.saltload.input.InputHeads;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Cluster;
import io.saltload.job.Progress;
import io.saltload.job.hfile.FamilyFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.mapreduce.TaskType;

/** Runs the job that writes a load's HFiles, and checks that it accounts for every record. */
public final class BuildJob {
  private final Cluster cluster;
  private final InputHeads heads;
  private final RowRules rules;
  private final TableDescriptor table;
  private final SplitPlan regions;
  private final long timestamp;
  private final Extras extras;
  private final Map<String, FamilyFormat> rowwise;

  public BuildJob(
      Cluster cluster,
      InputHeads heads,
      RowRules rules,
      TableDescriptor table,
      SplitPlan regions,
      long timestamp,
      HFileWriter writer,
      Extras extras) {
    this.extras = extras;
    rowwise = writer.rowwiseIn(table, cluster.conf());
    this.cluster = cluster;
    this.heads = heads;
    this.rules = rules;
    this.table = table;
    this.regions = regions;
    this.timestamp = timestamp;
  }

  /** Builds in a folder that no other attempt uses. */
  public BuildResult run(Path attempt, Progress progress) throws IOException {
    Configuration conf = cluster.conf();
    SplitPlan shares =
        shareOut(RangePartitioner.reducersFor(cluster, heads.textBytes(), regions.regions()));
    SplitPlan partitions = rules.keepsRepeats() ? Repeats.keptTogether(shares) : shares;
    String name = "build " + table.getTableName();
    InputPass.Round<ReduceReport> round =
        (plan, output) ->
            cluster.runner().run(name, job(plan, partitions), plan.assignments(), output, progress);
    InputPass<ReduceReport> pass = InputPass.run(conf, heads, attempt, progress, round);
    return finish(
        attempt.getFileSystem(conf),
        new BuildResult(conf, rules.keys, heads, pass, regions, partitions, rowwise.keySet()));
  }

  private SplitPlan shareOut(int reducers) throws IOException {
    return rules.keys.template().isEmpty()
        ? RangePartitioner.plan(regions, rules.keys.buckets(), reducers)
        : RangePartitioner.plan(
            regions,
            reducers == 1 ? List.of() : KeySample.toCutInto(reducers, heads, rules),
            reducers);
  }

  private HFileJob job(InputPlan plan, SplitPlan partitions) throws IOException {
    ShuffleMemory memory =
        new ShuffleMemory(
            cluster.runner().taskHeap(TaskType.MAP),
            cluster.runner().taskHeap(TaskType.REDUCE),
            plan.tasks(),
            plan.largestSplitBytes());
    return new HFileJob(
        new InputRecords(heads, rules),
        table,
        rowwise,
        timestamp,
        regions,
        partitions,
        memory,
        plan.fileOfSlice(),
        extras);
  }

  private BuildResult finish(FileSystem fs, BuildResult built) throws IOException {
    built.requireBalanced();
    Path hfiles = built.digest.hfiles();
    move(fs, new Path(hfiles, RowWriter.RECEIPTS_FOLDER), built.digest.receipts());
    if (extras.comparison != null) {
      move(fs, new Path(hfiles, RowWriter.RECORDS_FOLDER), built.digest.records());
    }
    if (built.digest.cleared != null) {
      move(fs, new Path(hfiles, ClearWriter.FOLDER), built.digest.clears());
    }
    Manifest.save(fs, hfiles, built.hfiles);
    return built;
  }

  private static void move(FileSystem fs, Path from, Path to) throws IOException {
    if (!fs.rename(from, to)) {
      throw new IOException("Cannot move " + from + " to " + to);
    }
  }
}

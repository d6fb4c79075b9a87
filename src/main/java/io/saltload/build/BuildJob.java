package io.saltload.build;

import io.saltload.build.rows.RowRules;
import io.saltload.build.shuffle.Chunk;
import io.saltload.build.shuffle.RangePartitioner;
import io.saltload.build.shuffle.ShuffleMemory;
import io.saltload.input.InputHeads;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Json;
import io.saltload.job.LocalRunner;
import io.saltload.job.Progress;
import io.saltload.job.Settings;
import io.saltload.proof.Manifest;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Runs the MapReduce job that writes a load's HFiles, and checks that it accounts for every record.
 */
public final class BuildJob {
  private final Configuration conf;
  private final InputHeads heads;
  private final RowRules rules;
  private final TableDescriptor table;
  private final SplitPlan regions;
  private final long timestamp;

  public BuildJob(
      Configuration conf,
      InputHeads heads,
      RowRules rules,
      TableDescriptor table,
      SplitPlan regions,
      long timestamp) {
    this.conf = conf;
    this.heads = heads;
    this.rules = rules;
    this.table = table;
    this.regions = regions;
    this.timestamp = timestamp;
  }

  /** Builds in a folder that no other attempt uses. */
  public BuildResult run(Path attempt, Progress progress) throws IOException {
    SplitPlan partitions =
        RangePartitioner.plan(conf, regions, rules.keys.buckets(), heads.textBytes());
    InputPass pass =
        InputPass.run(
            conf,
            "build " + table.getTableName(),
            heads,
            rules,
            attempt,
            (job, plan) -> configure(job, plan, partitions),
            progress);
    return finish(
        attempt.getFileSystem(conf),
        new BuildResult(conf, pass.folder, heads, pass.plan, regions, partitions));
  }

  private void configure(Job job, InputPlan plan, SplitPlan partitions) throws IOException {
    Configuration jobConf = job.getConfiguration();
    ShuffleMemory memory =
        new ShuffleMemory(
            LocalRunner.taskHeap(jobConf, TaskType.MAP),
            LocalRunner.taskHeap(jobConf, TaskType.REDUCE),
            plan.splits.size(),
            plan.largestSplitBytes());
    Json.store(jobConf, new BuildSpec(timestamp, regions, partitions, memory));
    LocalRunner.fitSortBuffers(conf, jobConf, ShuffleMemory.emittedBytes(plan.largestSplitBytes()));
    if (!LocalRunner.isLocal(jobConf)) {
      // The stock 70% leaves too little beside it for open chunks and the HFile writers.
      Settings.prefer(jobConf, MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, 0.5);
    }
    job.setMapperClass(SaltingMapper.class);
    job.setMapOutputKeyClass(BytesWritable.class);
    job.setMapOutputValueClass(Chunk.class);
    job.setSortComparatorClass(Chunk.HeadOrder.class);
    RangePartitioner.configure(job, partitions);
    job.setReducerClass(MergingReducer.class);

    RowOutputFormat.configure(job, table);
  }

  private static BuildResult finish(FileSystem fs, BuildResult built) throws IOException {
    built.requireBalanced();
    Path hfiles = built.digest.hfiles();
    if (!fs.rename(new Path(hfiles, RowOutputFormat.RECEIPTS_FOLDER), built.digest.receipts())) {
      throw new IOException("Cannot move the receipts out of " + hfiles);
    }
    Manifest.save(fs, hfiles, built.hfiles);
    return built;
  }
}

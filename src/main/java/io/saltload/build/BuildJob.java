package io.saltload.build;

import io.saltload.input.Survey;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.job.Settings;
import io.saltload.job.Slots;
import io.saltload.table.SplitPlan;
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
  private final Survey survey;
  private final RowRules rules;
  private final TableDescriptor table;
  private final SplitPlan regions;
  private final long timestamp;

  public BuildJob(
      Configuration conf,
      Survey survey,
      RowRules rules,
      TableDescriptor table,
      SplitPlan regions,
      long timestamp) {
    this.conf = conf;
    this.survey = survey;
    this.rules = rules;
    this.table = table;
    this.regions = regions;
    this.timestamp = timestamp;
  }

  /** Builds in a folder that no other attempt uses. */
  public Built run(Path attempt, Progress progress) throws IOException {
    SplitPlan partitions =
        RangePartitioner.plan(conf, regions, rules.keys.buckets(), survey.textBytes());
    InputPass pass =
        InputPass.run(
            conf,
            "build " + table.getTableName(),
            survey,
            rules,
            attempt,
            (job, plan) -> configure(job, plan, partitions),
            progress);
    return finish(
        attempt.getFileSystem(conf), new Built(conf, pass.folder, survey, pass.plan, partitions));
  }

  private void configure(Job job, InputPlan plan, SplitPlan partitions) throws IOException {
    Configuration jobConf = job.getConfiguration();
    Budget budget =
        new Budget(
            Slots.taskHeap(jobConf, TaskType.MAP),
            Slots.taskHeap(jobConf, TaskType.REDUCE),
            plan.splits.size(),
            plan.largestSplitBytes());
    Json.store(jobConf, new BuildSpec(timestamp, regions, partitions, budget));
    if (!Slots.isLocal(jobConf)) {
      // The stock 70% leaves too little beside it for open chunks and the HFile writers.
      Settings.prefer(jobConf, MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, 0.5);
    }
    job.setMapperClass(SaltingMapper.class);
    job.setMapOutputKeyClass(BytesWritable.class);
    job.setMapOutputValueClass(Chunk.class);
    job.setSortComparatorClass(Chunk.HeadOrder.class);
    job.setPartitionerClass(RangePartitioner.class);
    job.setReducerClass(MergingReducer.class);
    job.setNumReduceTasks(partitions.regions());
    RowOutputFormat.configure(job, table);
  }

  private static Built finish(FileSystem fs, Built built) throws IOException {
    Counts counts = built.counts;
    long sent = counts.read - counts.rejected - counts.outsideWindow;
    if (sent != counts.loaded + counts.duplicates) {
      throw new IOException(
          "The mappers sent "
              + sent
              + " records, but the reducers account for "
              + (counts.loaded + counts.duplicates));
    }
    Path hfiles = built.evidence.hfiles();
    if (!fs.rename(new Path(hfiles, RowOutputFormat.RECEIPTS_FOLDER), built.evidence.receipts())) {
      throw new IOException("Cannot move the receipts out of " + hfiles);
    }
    Manifest.save(fs, hfiles, built.hfiles);
    return built;
  }
}

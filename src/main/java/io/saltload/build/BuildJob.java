package io.saltload.build;

import io.saltload.input.Piece;
import io.saltload.input.SourceFile;
import io.saltload.input.Survey;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.job.Settings;
import io.saltload.job.Slots;
import io.saltload.table.SplitPlan;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.security.TokenCache;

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
    FileSystem fs = attempt.getFileSystem(conf);
    SplitPlan partitions =
        RangePartitioner.plan(conf, regions, rules.keys.buckets(), survey.textBytes());
    Set<SourceFile> unsplit = new HashSet<>();
    for (int round = 1; ; round++) {
      // A folder for each round, as the tasks of a killed job may still be writing to the last.
      Path folder = new Path(attempt, Integer.toString(round));
      InputPlan plan = new InputPlan(conf, survey, unsplit);
      Job job = job(Evidence.hfilesIn(folder), plan, partitions);
      Set<SourceFile> misread;
      if (Jobs.run(
          job,
          plan.splits,
          progress,
          () -> !DamageFlags.raised(job.getConfiguration()).isEmpty())) {
        Built built = new Built(conf, folder, survey, plan, partitions);
        misread = plan.join();
        if (misread.isEmpty()) {
          return finish(fs, built);
        }
      } else {
        Piece flagged = plan.pieces.get(DamageFlags.raised(job.getConfiguration()).first());
        survey.requireUndamaged(flagged.file, flagged.end);
        misread = Set.of(flagged.file);
      }
      fs.delete(folder, true);
      // A second miss shows a feed with many quoted line breaks; do not find its files one by one.
      if (!unsplit.addAll(round == 1 ? misread : survey.files())) {
        throw new IOException("The input changed while it was read");
      }
      progress.note(
          "A split began inside a quoted value; reading "
              + unsplit.size()
              + " file(s) again, unsplit");
    }
  }

  private Job job(Path output, InputPlan plan, SplitPlan partitions) throws IOException {
    Job job = Jobs.create(conf, "build " + table.getTableName(), output);
    Configuration jobConf = job.getConfiguration();
    Budget budget =
        new Budget(
            Slots.taskHeap(jobConf, TaskType.MAP),
            Slots.taskHeap(jobConf, TaskType.REDUCE),
            plan.splits.size(),
            plan.largestSplitBytes());
    Json.store(
        jobConf, new BuildSpec(rules, survey.dialects(), timestamp, regions, partitions, budget));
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
    Path[] sources =
        survey.files().stream()
            .map(file -> file.path().getParent())
            .distinct()
            .toArray(Path[]::new);
    TokenCache.obtainTokensForNamenodes(job.getCredentials(), sources, jobConf);
    return job;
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

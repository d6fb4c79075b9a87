package io.saltload.build;

import io.saltload.build.rows.RowRules;
import io.saltload.input.FileSlice;
import io.saltload.input.InputHeads;
import io.saltload.input.Peek;
import io.saltload.input.SourceFile;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import io.saltload.job.TaskFiles;
import io.saltload.proof.LoadDigest;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.security.TokenCache;

/** A job that has read every record of a load's files exactly once. */
final class InputPass {
  /** Makes a reading job into one that does a particular thing. */
  interface Setup {
    void apply(Job job, InputPlan plan) throws IOException;
  }

  /** The folder of the round that succeeded. The job's output is in its {@code hfiles}. */
  final Path folder;

  final InputPlan plan;

  private InputPass(Path folder, InputPlan plan) {
    this.folder = folder;
    this.plan = plan;
  }

  /** Runs the job, and again with larger slices for as long as one began inside a record. */
  static InputPass run(
      Configuration conf,
      String name,
      InputHeads heads,
      RowRules rules,
      Path attempt,
      Setup setup,
      Progress progress)
      throws IOException {
    Set<SourceFile> unsplit = new HashSet<>();
    for (int round = 1; ; round++) {
      // A folder for each round, as the tasks of a killed job may still be writing to the last.
      Path folder = new Path(attempt, Integer.toString(round));
      InputPlan plan = new InputPlan(conf, heads, unsplit);
      Job job = Jobs.create(conf, name, LoadDigest.hfilesIn(folder));
      Json.store(job.getConfiguration(), new ReadSpec(rules, heads.sources()));
      Path[] folders =
          heads.files().stream()
              .filter(file -> file.table().isEmpty())
              .map(file -> file.path().getParent())
              .distinct()
              .toArray(Path[]::new);
      TokenCache.obtainTokensForNamenodes(job.getCredentials(), folders, job.getConfiguration());
      setup.apply(job, plan);
      Set<SourceFile> misread;
      if (Jobs.run(
          job,
          plan.splits,
          progress,
          () -> !DamageFlags.raised(job.getConfiguration()).isEmpty())) {
        new TaskFiles(conf, LoadDigest.hfilesIn(folder))
            .readAll(MapReport.PREFIX, MapReport.class, plan::record);
        misread = plan.join();
        if (misread.isEmpty()) {
          return new InputPass(folder, plan);
        }
      } else {
        FileSlice flagged = plan.slices.get(DamageFlags.raised(job.getConfiguration()).first());
        Peek.requireUndamaged(heads, flagged.file, flagged.end);
        misread = Set.of(flagged.file);
      }
      folder.getFileSystem(conf).delete(folder, true);
      // A second miss shows a feed with many quoted line breaks; do not find its files one by one.
      if (!unsplit.addAll(round == 1 ? misread : heads.files())) {
        throw new IOException("The input changed while it was read");
      }
      progress.note(
          "A split began inside a quoted value; reading "
              + unsplit.size()
              + " file(s) again, unsplit");
    }
  }
}

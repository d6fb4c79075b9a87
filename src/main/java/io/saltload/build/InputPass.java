package io.saltload.build;

import io.saltload.input.InputHeads;
import io.saltload.input.Peek;
import io.saltload.input.record.Input;
import io.saltload.input.source.InputSlice;
import io.saltload.job.Progress;
import io.saltload.job.ShuffleJob;
import io.saltload.job.StopJobException;
import io.saltload.ledger.WriteDigest;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * A job that has read every record of a load's files exactly once.
 *
 * @param <R> what its reducers report
 */
final class InputPass<R> {
  /** Runs a job whose map tasks read the plan's slices. */
  interface Round<R> {
    ShuffleJob.Reports<MapReport, R> run(InputPlan plan, Path output) throws IOException;
  }

  /** The folder of the round that succeeded. The job's output is in its {@code hfiles}. */
  final Path folder;

  final InputPlan plan;
  final List<R> reduces;

  private InputPass(Path folder, InputPlan plan, List<R> reduces) {
    this.folder = folder;
    this.plan = plan;
    this.reduces = reduces;
  }

  /**
   * Runs the job: again with larger slices for as long as one began inside a record, and once more
   * if it has found where a clock goes back.
   */
  static <R> InputPass<R> run(
      Configuration conf, InputHeads heads, Path attempt, Progress progress, Round<R> job)
      throws IOException {
    Set<Input> unsplit = new HashSet<>();
    InputPlan plan = new InputPlan(conf, heads, unsplit);
    boolean knowsTheClock = false;
    for (int round = 1; ; round++) {
      // A folder for each round, as the tasks of a killed job may still be writing to the last.
      Path folder = new Path(attempt, Integer.toString(round));
      Set<Input> misread;
      try {
        ShuffleJob.Reports<MapReport, R> reports = job.run(plan, WriteDigest.hfilesIn(folder));
        reports.maps.forEach(plan::record);
        misread = plan.join();
        if (misread.isEmpty() && (knowsTheClock || !plan.settleRepeatedHours())) {
          return new InputPass<>(folder, plan, reports.reduces);
        }
      } catch (StopJobException unreadable) {
        InputSlice flagged = plan.slices.get(unreadable.reason);
        Peek.requireUndamaged(heads, flagged.input, flagged.end);
        misread = Set.of(flagged.input);
      }
      folder.getFileSystem(conf).delete(folder, true);
      knowsTheClock = misread.isEmpty();
      if (knowsTheClock) {
        progress.note(
            "The clocks go back among the times; reading again, now that it is known where");
        continue;
      }
      // A second miss shows a feed with many quoted line breaks; do not find its files one by one.
      if (!unsplit.addAll(round == 1 ? misread : heads.inputs())) {
        throw new IOException("The input changed while it was read");
      }
      progress.note(
          "A split began inside a quoted value; reading "
              + unsplit.size()
              + " file(s) again, unsplit");
      plan = new InputPlan(conf, heads, unsplit);
    }
  }
}

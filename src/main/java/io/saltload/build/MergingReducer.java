package io.saltload.build;

import static java.util.Objects.requireNonNull;

import io.saltload.build.shuffle.Chunk;
import io.saltload.job.Json;
import io.saltload.job.MapReduceTask;
import io.saltload.job.ShuffleJob;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Reduces the sorted chunks of a key range to HFiles with one row for each key. */
public class MergingReducer extends Reducer<BytesWritable, Chunk, NullWritable, NullWritable> {
  private ShuffleJob.@Nullable Reduction<Chunk, ReduceReport> rows;

  /** MRUnit has no output committer, so its tests put the files elsewhere. */
  Path folder(Context context) throws IOException, InterruptedException {
    return FileOutputFormat.getWorkOutputPath(context);
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    MapReduceTask.perform(
        context,
        folder(context),
        context.getConfiguration().getInt(MRJobConfig.TASK_PARTITION, 0),
        task -> {
          try (ShuffleJob.Reduction<Chunk, ReduceReport> reduction =
              Json.stored(task.conf(), HFileJob.class).reduce(task)) {
            rows = reduction;
            super.run(context);
            return reduction.finish();
          }
        });
  }

  @Override
  protected void reduce(BytesWritable head, Iterable<Chunk> chunks, Context context)
      throws IOException {
    for (Chunk chunk : chunks) {
      requireNonNull(rows).accept(chunk);
    }
  }
}

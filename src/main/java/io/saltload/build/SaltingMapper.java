package io.saltload.build;

import io.saltload.build.shuffle.Chunk;
import io.saltload.input.source.InputSlice;
import io.saltload.internal.Futures;
import io.saltload.job.Json;
import io.saltload.job.MapReduceTask;
import io.saltload.job.ShuffleJob;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Maps slices of input to sorted chunks of salted rows, each under its first row's key. */
public class SaltingMapper extends Mapper<IntWritable, Text, BytesWritable, Chunk> {
  /** MRUnit has no output committer, so its tests put the files elsewhere. */
  Path folder(Context context) throws IOException, InterruptedException {
    return FileOutputFormat.getWorkOutputPath(context);
  }

  @Override
  protected void map(IntWritable index, Text slices, Context context)
      throws IOException, InterruptedException {
    MapReduceTask.perform(
        context,
        folder(context),
        index.get(),
        task -> {
          try (ShuffleJob.Mapping<MapReport> mapping =
              Json.stored(task.conf(), HFileJob.class)
                  .map(
                      Json.read(slices.toString(), InputSlice[].class),
                      task,
                      chunk -> emit(chunk, context))) {
            return mapping.finish();
          }
        });
  }

  private void emit(Chunk chunk, Context context) throws IOException {
    try {
      context.write(chunk.head(), chunk);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }
}

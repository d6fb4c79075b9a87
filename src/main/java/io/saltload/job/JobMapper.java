package io.saltload.job;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Runs one task of any {@link Job}. */
final class JobMapper extends Mapper<IntWritable, Text, NullWritable, NullWritable> {
  static final String JOB_CLASS_KEY = "saltload.job.class";

  @Override
  protected void map(IntWritable index, Text spec, Context context)
      throws IOException, InterruptedException {
    Path folder = FileOutputFormat.getWorkOutputPath(context);
    MapReduceTask.perform(context, folder, index.get(), task -> run(jobOf(task), spec, task));
  }

  private static Job<?, ?> jobOf(Task task) {
    return (Job<?, ?>) Json.stored(task.conf(), task.conf().getClass(JOB_CLASS_KEY, Job.class));
  }

  private static <S, R> R run(Job<S, R> job, Text spec, Task task) throws IOException {
    return job.run(Json.read(spec.toString(), job.specType()), task);
  }
}

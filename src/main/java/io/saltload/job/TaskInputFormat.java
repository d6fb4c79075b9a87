package io.saltload.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Gives each mapper the items of a split that the driver has planned. */
public final class TaskInputFormat extends InputFormat<NullWritable, Text> {
  /**
   * Splits stay out of the configuration, which every task copies. Hadoop asks for them in the
   * driver.
   */
  static final Map<String, List<TaskSplit>> PLANNED = new ConcurrentHashMap<>();

  static final String PLAN_KEY = "saltload.splits.key";

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    return new ArrayList<>(requireNonNull(PLANNED.get(job.getConfiguration().get(PLAN_KEY))));
  }

  @Override
  public RecordReader<NullWritable, Text> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new Items();
  }

  private static final class Items extends RecordReader<NullWritable, Text> {
    private List<String> items = List.of();
    private int current = -1;

    @Override
    public void initialize(InputSplit split, TaskAttemptContext task) {
      items = ((TaskSplit) split).items();
    }

    @Override
    public boolean nextKeyValue() {
      return ++current < items.size();
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public Text getCurrentValue() {
      return new Text(items.get(current));
    }

    @Override
    public float getProgress() {
      return Math.max(0, current) / (float) Math.max(1, items.size());
    }

    @Override
    public void close() {}
  }
}

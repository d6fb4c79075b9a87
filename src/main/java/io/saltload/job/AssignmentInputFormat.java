package io.saltload.job;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Gives each mapper one record: the index of its assignment, and its spec in JSON. */
public final class AssignmentInputFormat extends InputFormat<IntWritable, Text> {
  /**
   * Specs stay out of the configuration, which every task copies. Hadoop asks for the splits in the
   * driver.
   */
  private static final Map<String, List<InputSplit>> PLANNED = new ConcurrentHashMap<>();

  private static final String PLAN_KEY = "saltload.splits.key";

  /** Keeps a job's assignments for Hadoop, until {@link #forget}. */
  static void plan(Configuration job, List<? extends Assignment<?>> tasks) {
    List<InputSplit> splits = new ArrayList<>();
    tasks.forEach(task -> splits.add(new Split(splits.size(), task)));
    job.set(PLAN_KEY, UUID.randomUUID().toString());
    PLANNED.put(job.get(PLAN_KEY), splits);
  }

  static void forget(Configuration job) {
    PLANNED.remove(job.get(PLAN_KEY));
  }

  /** Hadoop asks a mapper's reader how far the task is, whenever it asks for a record. */
  static void advance(MapContext<?, ?, ?, ?> mapper, double fraction)
      throws IOException, InterruptedException {
    if (mapper.getInputSplit() instanceof Split) {
      ((Split) mapper.getInputSplit()).done = (float) fraction;
      mapper.nextKeyValue();
    }
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    return requireNonNull(PLANNED.get(job.getConfiguration().get(PLAN_KEY)));
  }

  @Override
  public RecordReader<IntWritable, Text> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new OneRecord((Split) split);
  }

  private static final class Split extends InputSplit implements Writable {
    private final IntWritable index = new IntWritable();
    private final Text spec = new Text();
    private List<String> hosts = List.of();
    private long weight;
    private float done;

    @SuppressWarnings("UnusedMethod") // Hadoop calls it, and then readFields.
    Split() {}

    Split(int index, Assignment<?> task) {
      this.index.set(index);
      spec.set(Json.write(task.spec));
      hosts = task.hosts;
      weight = task.weight;
    }

    @Override
    public long getLength() {
      return weight;
    }

    @Override
    public String[] getLocations() {
      return hosts.toArray(String[]::new);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      index.write(out);
      spec.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      index.readFields(in);
      spec.readFields(in);
    }
  }

  private static final class OneRecord extends RecordReader<IntWritable, Text> {
    private final Split split;
    private boolean given;

    OneRecord(Split split) {
      this.split = split;
    }

    @Override
    public void initialize(InputSplit same, TaskAttemptContext task) {}

    @Override
    public boolean nextKeyValue() {
      boolean first = !given;
      given = true;
      return first;
    }

    @Override
    public IntWritable getCurrentKey() {
      return split.index;
    }

    @Override
    public Text getCurrentValue() {
      return split.spec;
    }

    @Override
    public float getProgress() {
      return split.done;
    }

    @Override
    public void close() {}
  }
}

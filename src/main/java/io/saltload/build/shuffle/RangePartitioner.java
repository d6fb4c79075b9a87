package io.saltload.build.shuffle;

import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Cluster;
import io.saltload.job.Json;
import io.saltload.job.Runner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskType;

/** Sends a chunk to the reducer for its keys. */
public final class RangePartitioner extends Partitioner<BytesWritable, Chunk>
    implements Configurable {
  /**
   * The reducers that the command line asks for. A site file's number is meant for any job, so it
   * does not count.
   */
  public static final String STATED_REDUCERS = "saltload.build.reducers";

  /** Fewer would waste containers on a small load; more would leave a large one to few reducers. */
  private static final long TEXT_BYTES_PER_REDUCER = 512L << 20;

  private static final int HEAP_PER_TEXT_BYTE = 7;

  private Configuration conf;
  private SplitPlan partitions;

  /**
   * More than the runner asks for cost no further HFile while each has whole regions, and spare the
   * disk if what they fetch fits in memory.
   */
  public static int reducersFor(Cluster cluster, long textBytes, int regions) {
    if (cluster.conf().get(STATED_REDUCERS) != null) {
      return Math.max(1, cluster.conf().getInt(STATED_REDUCERS, 1));
    }
    Runner runner = cluster.runner();
    long inMemory = HEAP_PER_TEXT_BYTE * textBytes / runner.taskHeap(TaskType.REDUCE);
    return (int)
        Math.max(
            runner.tasksFor(1 + textBytes / TEXT_BYTES_PER_REDUCER), Math.min(regions, inMemory));
  }

  /**
   * Returns the reducers' ranges for keys like these, which are in order. A cut moves to the start
   * of a region that has no other.
   */
  public static SplitPlan plan(SplitPlan regions, List<byte[]> sample, int wanted) {
    byte[][] cuts = SplitPlan.byKeys(wanted, sample).keys();
    int[] around =
        Stream.of(
                sample.stream().limit(1),
                Arrays.stream(cuts),
                sample.stream().skip(Math.max(0, sample.size() - 1)))
            .flatMap(keys -> keys)
            .mapToInt(regions::regionOf)
            .toArray();
    return SplitPlan.of(
        IntStream.range(0, cuts.length)
            .mapToObj(
                i ->
                    around[i] < around[i + 1] && around[i + 1] < around[i + 2]
                        ? regions.range(around[i + 1]).start()
                        : cuts[i])
            .collect(toList()));
  }

  /**
   * Returns them for salted keys: runs of whole regions, or parts of regions if those are too few.
   */
  public static SplitPlan plan(SplitPlan regions, int buckets, long wanted) {
    boolean wholeRegions =
        Arrays.stream(regions.salts(buckets)).max().orElseThrow() * wanted <= buckets * 1.001;
    List<byte[]> cuts = new ArrayList<>();
    long reducer = 0;
    int previousRegion = 0;
    for (int bucket = 0; bucket < buckets; bucket++) {
      List<KeyRange> parts = regions.cut(KeyRange.ofBucket(bucket));
      for (int part = 0; part < parts.size(); part++) {
        int region = regions.regionOf(parts.get(part).start());
        long due = ((long) bucket * parts.size() + part) * wanted / ((long) buckets * parts.size());
        if (due > reducer && (region != previousRegion || !wholeRegions)) {
          cuts.add(parts.get(part).start());
          reducer = due;
        }
        previousRegion = region;
      }
    }
    return SplitPlan.of(cuts);
  }

  /** Makes a job partition by these ranges. */
  public static void configure(Job job, SplitPlan partitions) {
    Json.store(job.getConfiguration(), partitions);
    job.setPartitionerClass(RangePartitioner.class);
  }

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    partitions = Json.stored(conf, SplitPlan.class);
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(BytesWritable head, Chunk chunk, int reducers) {
    return partitions.regionOf(RowBytes.key(head.getBytes()));
  }
}

package io.saltload.job;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * The tasks that run at once, and their memory, when the local job runner runs them in this JVM.
 */
public final class LocalRunner {
  /** How many loads share this JVM, as a backfill's do. */
  public static final String LOADS_AT_ONCE = "saltload.loads.at.once";

  private static final String MAP_SLOTS = "mapreduce.local.map.tasks.maximum";
  private static final int MIB = 1 << 20;
  private static final long SMALLEST_SHARE = 96L * MIB;
  private static final long SMALLEST_FITTED_MIB = 16;

  private LocalRunner() {}

  public static boolean isLocal(Configuration conf) {
    return MRConfig.LOCAL_FRAMEWORK_NAME.equals(
        conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME));
  }

  public static int count(Configuration conf) {
    long affordable = Math.max(1, heapOfLoad(conf) / SMALLEST_SHARE);
    return conf.getInt(
        MAP_SLOTS, (int) Math.min(Runtime.getRuntime().availableProcessors(), affordable));
  }

  /** Returns about how much heap one task of a job has. */
  public static long taskHeap(Configuration conf, TaskType type) {
    return isLocal(conf) ? heapOfLoad(conf) / count(conf) : Versions.heapOf(conf, type);
  }

  /**
   * Shrinks a local job's sort buffers to what a mapper will emit, as the JVM clears them and its
   * collector copies them. More output than that only costs a merge.
   */
  public static void fitSortBuffers(Configuration base, Configuration job, long emittedBytes) {
    if (isLocal(job) && !Settings.isChosen(base, MRJobConfig.IO_SORT_MB)) {
      long enough = Math.max(SMALLEST_FITTED_MIB, emittedBytes / MIB);
      job.setLong(
          MRJobConfig.IO_SORT_MB, Math.min(enough, job.getLong(MRJobConfig.IO_SORT_MB, enough)));
    }
  }

  private static long heapOfLoad(Configuration conf) {
    return Runtime.getRuntime().maxMemory() / conf.getInt(LOADS_AT_ONCE, 1);
  }

  /**
   * Left alone, the local runner runs one task at a time, and each plans on having the whole heap.
   */
  public static void share(Configuration conf) {
    if (isLocal(conf)) {
      long heap = taskHeap(conf, TaskType.MAP);
      Settings.prefer(conf, "mapreduce.local.reduce.tasks.maximum", count(conf));
      Settings.prefer(conf, MAP_SLOTS, count(conf));
      Settings.prefer(conf, MRJobConfig.IO_SORT_MB, Math.max(4, Math.min(100, heap / 6 / MIB)));
      Settings.prefer(conf, MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, heap / 3);
      // No core is free to spill early, and a second spill means a merge.
      Settings.prefer(conf, MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.99);
      // Otherwise a reducer writes all that it has fetched to disk again, though it fits in memory.
      Settings.prefer(conf, MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0.7);
      Settings.prefer(conf, MRJobConfig.SHUFFLE_MERGE_PERCENT, 0.9);
    }
  }
}

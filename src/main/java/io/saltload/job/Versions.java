package io.saltload.job;

import java.lang.reflect.Method;
import java.util.regex.Pattern;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that differs between the versions that one jar runs on: HBase 2.4 to 2.6, and Hadoop 2.10 to
 * 3.4.
 */
public final class Versions {
  /** HBase 2.4 has no pluggable codecs, and its scanners need no settings. */
  private static final @Nullable Method RELOAD_CODEC =
      MethodUtils.getAccessibleMethod(Compression.Algorithm.class, "reload", Configuration.class);

  private static final boolean HAS_OLD_SCANNERS =
      MethodUtils.getAccessibleMethod(
              HFile.Reader.class, "getScanner", Configuration.class, boolean.class, boolean.class)
          == null;

  /** Hadoop 2 has no factories of committers, and heeds neither name. */
  static final String COMMITTER_FACTORY_KEY = "mapreduce.outputcommitter.factory.class";

  static final String FILE_COMMITTER_FACTORY =
      "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory";

  private static final Pattern HEAP_OPTION = Pattern.compile("-Xmx(\\d+[kKmMgG]?)");

  private Versions() {}

  /** Opens a scanner that caches nothing. */
  public static HFileScanner scannerOf(HFile.Reader file, Configuration conf, boolean seeksOften) {
    try {
      return HAS_OLD_SCANNERS
          ? (HFileScanner)
              HFile.Reader.class
                  .getMethod("getScanner", boolean.class, boolean.class)
                  .invoke(file, false, seeksOften)
          : file.getScanner(conf, false, seeksOften);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This HBase has no known scanner of HFiles", e);
    }
  }

  static void reloadCodec(Compression.Algorithm algorithm, Configuration conf) {
    if (RELOAD_CODEC != null) {
      algorithm.reload(conf);
    }
  }

  /**
   * Returns a task's heap in bytes. Hadoop 2 states one by default, and 3 takes most of the
   * container.
   */
  static long heapOf(Configuration conf, TaskType type) {
    String prefix = type == TaskType.MAP ? "mapreduce.map." : "mapreduce.reduce.";
    int container = conf.getInt(prefix + "memory.mb", -1);
    return HEAP_OPTION
        .matcher(conf.get(prefix + "java.opts", conf.get("mapred.child.java.opts", "")))
        .results()
        .reduce((earlier, later) -> later)
        .map(option -> StringUtils.TraditionalBinaryPrefix.string2long(option.group(1)))
        .orElse(
            ((long) (container > 0 ? container : MRJobConfig.DEFAULT_MAP_MEMORY_MB) << 20)
                * 8
                / 10);
  }
}

package io.saltload.testing;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** HDFS, with a hook at the moment when HBase's loader next opens one of a driver's HFiles. */
public final class Meddling extends DistributedFileSystem {
  public interface Action {
    void run(Path file) throws Exception;
  }

  private static final AtomicReference<@Nullable Action> NEXT = new AtomicReference<>();

  public static Configuration conf() {
    Configuration conf = Mini.conf();
    conf.set("fs.hdfs.impl", Meddling.class.getName());
    conf.setBoolean("fs.hdfs.impl.disable.cache", true);
    return conf;
  }

  public static void atNextHFile(@Nullable Action action) {
    NEXT.set(action);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    boolean inLoader =
        Arrays.stream(new Throwable().getStackTrace())
            .anyMatch(frame -> frame.getClassName().startsWith("org.apache.hadoop.hbase.tool."));
    Action action =
        inLoader && path.toString().contains("/hfiles/d/") ? NEXT.getAndSet(null) : null;
    if (action != null) {
      try {
        action.run(path);
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }
    return super.open(path, bufferSize);
  }
}

package io.saltload.testing.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saltload.job.Cluster;
import io.saltload.job.Runner;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** Tables, a runner and a file system in memory, on a clock that moves only when they change. */
public final class MemoryCluster implements Cluster {
  /** The start of 2025. */
  public static final long START = 1_735_689_600_000L;

  public boolean hasLabels;

  /** The DataFrame whose partitions the runner gives to its tasks. */
  public @Nullable MemoryFrame frame;

  final Effects effects = new Effects();
  final MemoryFiles files = new MemoryFiles(this);
  private final AtomicLong clock = new AtomicLong(START);
  private final Configuration conf = new Configuration(false);
  private final Map<TableName, MemoryTable> tables = new ConcurrentHashMap<>();

  public MemoryCluster() {
    MemoryFileSystem.mount(conf, files);
    // The same tasks on every machine, and more than one.
    conf.setInt("mapreduce.local.map.tasks.maximum", 2);
    // Each HFile would otherwise clear 128 KiB for its filter.
    conf.setInt("io.storefile.bloom.block.size", 256);
  }

  @Override
  public Configuration conf() {
    return conf;
  }

  @Override
  public boolean hasLabels() {
    return hasLabels;
  }

  @Override
  public Runner runner() {
    return new MemoryRunner(this);
  }

  @Override
  public MemoryTable table(TableName name) {
    return tables.computeIfAbsent(name, unused -> new MemoryTable(this, name));
  }

  public MemoryTable table(String name) {
    return table(TableName.valueOf(name));
  }

  public FileSystem fs() throws IOException {
    return FileSystem.get(conf);
  }

  /** Creates or replaces a file, and returns its full path. */
  public Path write(String path, String text) throws IOException {
    Path file = fs().makeQualified(new Path(path));
    try (OutputStream out = fs().create(file)) {
      out.write(text.getBytes(UTF_8));
    }
    return file;
  }

  public long now() {
    return clock.get();
  }

  public void advance(long millis) {
    clock.addAndGet(millis);
  }

  /** Returns a time that no change has had before. */
  long tick() {
    return clock.incrementAndGet();
  }

  /** Replaces the hook. */
  public void onEffect(EffectHook hook) {
    effects.setHook(hook);
  }
}

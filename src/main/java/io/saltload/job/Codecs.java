package io.saltload.job;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.internal.FamilySettings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.io.compress.Compressor;

/** The compression codecs that a table's HFiles need, in the driver and in its tasks. */
public final class Codecs {
  /** A class from each library that the {@code hbase-compression-*} modules call. */
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "aircompressor", // In parts, or the job jar would rename it to its own copy.
          String.join(".", "io", "airlift.compress.Compressor"),
          "brotli",
          "com.aayushatharva.brotli4j.Brotli4jLoader",
          "lz4",
          "net.jpountz.lz4.LZ4Factory",
          "xerial",
          "org.xerial.snappy.Snappy",
          "xz",
          "org.tukaani.xz.XZ",
          "zstd",
          "com.github.luben.zstd.Zstd");

  /** Every JVM has it. */
  public static final String FALLBACK = "gz";

  private static final Set<String> ACTIVE = new HashSet<>();

  private Codecs() {}

  /**
   * Makes HBase use the codecs that this configuration names. By itself it looks only at an
   * hbase-site.xml on the class path, which a task does not have.
   */
  public static synchronized void activate(Configuration conf) {
    for (Compression.Algorithm algorithm : Compression.Algorithm.values()) {
      String name = conf.getTrimmed(settingOf(algorithm));
      if (name != null && conf.getClassByNameOrNull(name) != null && ACTIVE.add(algorithm + name)) {
        Versions.reloadCodec(algorithm, conf);
      }
    }
  }

  private static String settingOf(Compression.Algorithm algorithm) {
    return "hbase.io.compress." + algorithm.getName() + ".codec";
  }

  /** Returns what a new family is compressed with, as far as this JVM can tell. */
  public static String usual(Configuration conf) {
    // A master that does not check takes a table whose regions then cannot open.
    if (!conf.getBoolean("hbase.table.sanity.checks", true)
        || !conf.getBoolean("hbase.master.check.compression", true)) {
      return FALLBACK;
    }
    try {
      require(conf, FamilySettings.parse(FamilySettings.DEFAULT, Map.of("compression", "snappy")));
      return "snappy";
    } catch (SaltloadException missing) {
      return FALLBACK;
    }
  }

  /** Refuses a family whose files this JVM could not write. */
  public static void require(Configuration conf, ColumnFamilyDescriptor family) {
    Compression.Algorithm algorithm = family.getCompressionType();
    try {
      String name = conf.getTrimmed(settingOf(algorithm));
      if (name != null) {
        conf.getClassByName(name);
      }
      activate(conf);
      Compressor compressor = algorithm.getCompressor();
      try (OutputStream out =
          algorithm.createCompressionStream(OutputStream.nullOutputStream(), compressor, 0)) {
        out.write(0);
      } finally {
        algorithm.returnCompressor(compressor);
      }
    } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError e) {
      throw badOptions(
          "Family %s is compressed with %s, which does not work here (%s). Add the region servers'"
              + " codec jars to HADOOP_CLASSPATH and their %s to hbase-site.xml; or, for a new"
              + " table, pass --compression gz",
          family.getNameAsString(),
          algorithm.getName(),
          ExceptionUtils.getRootCauseMessage(e),
          settingOf(algorithm));
    }
  }

  /** Sends the jars of the table's codecs along with a job. HBase's own list leaves them out. */
  public static void ship(Configuration job, TableDescriptor table) throws IOException {
    List<String> names = new ArrayList<>();
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      Compression.Algorithm algorithm = family.getCompressionType();
      String codec = job.getTrimmed(settingOf(algorithm), algorithm.getName());
      names.add(codec);
      for (String module : codec.split("\\.", -1)) {
        Optional.ofNullable(LIBRARIES.get(module)).ifPresent(names::add);
      }
    }
    TableMapReduceUtil.addDependencyJarsForClasses(
        job,
        names.stream()
            .map(job::getClassByNameOrNull)
            .filter(Objects::nonNull)
            .toArray(Class<?>[]::new));
  }
}

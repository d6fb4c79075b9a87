package io.saltload.build;

import com.google.gson.JsonParseException;
import io.saltload.job.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The HFiles of a finished build, with enough about each to tell later whether it is untouched: a
 * stamp, by {@code family/name}.
 */
public final class Manifest {
  private static final int FORMAT = 1;
  private static final String NAME = "manifest.json";

  private final int format;
  private final @Nullable SortedMap<String, String> files;

  private Manifest(SortedMap<String, String> stamps) {
    format = FORMAT;
    files = stamps;
  }

  /**
   * Checks a job's output against what its reducers said that they wrote, and saves the manifest.
   */
  static void save(FileSystem fs, Path folder, Map<String, Long> written) throws IOException {
    Map<String, FileStatus> found = list(fs, folder);
    SortedMap<String, String> stamps = new TreeMap<>();
    for (Map.Entry<String, Long> file : written.entrySet()) {
      FileStatus status = found.get(file.getKey());
      if (status == null || status.getLen() != file.getValue()) {
        throw new IOException(
            String.format(
                "The HFile %s in %s is missing or not as it was written", file.getKey(), folder));
      }
      stamps.put(file.getKey(), stamp(fs, status));
    }
    Json.write(fs, new Path(folder, NAME), new Manifest(stamps));
  }

  /** Returns a build's HFiles, or nothing if any of them is gone or has changed. */
  public static Optional<List<Path>> intactFiles(FileSystem fs, Path folder) throws IOException {
    return untouched(fs, folder, true);
  }

  /**
   * Returns those of a build's HFiles that HBase has not taken, and that are as they were built.
   */
  public static List<Path> filesLeft(FileSystem fs, Path folder) throws IOException {
    return untouched(fs, folder, false).orElse(List.of());
  }

  private static Optional<List<Path>> untouched(FileSystem fs, Path folder, boolean needsAll)
      throws IOException {
    try {
      Manifest manifest = Json.read(fs, new Path(folder, NAME), Manifest.class);
      if (manifest == null || manifest.format != FORMAT || manifest.files == null) {
        return Optional.empty();
      }
      Map<String, FileStatus> found = list(fs, folder);
      List<Path> paths = new ArrayList<>();
      for (Map.Entry<String, String> file : manifest.files.entrySet()) {
        FileStatus status = found.get(file.getKey());
        if (status != null && stamp(fs, status).equals(file.getValue())) {
          paths.add(status.getPath());
        } else if (needsAll) {
          return Optional.empty();
        }
      }
      return Optional.of(paths);
    } catch (FileNotFoundException | ChecksumException | JsonParseException goneOrDamaged) {
      return Optional.empty();
    }
  }

  /** HDFS guards its blocks with checksums. A local disk does not, so there the bytes are read. */
  private static String stamp(FileSystem fs, FileStatus file) throws IOException {
    CRC32C crc = new CRC32C();
    if ("file".equals(fs.getUri().getScheme())) {
      try (InputStream in = new CheckedInputStream(fs.open(file.getPath()), crc)) {
        in.transferTo(OutputStream.nullOutputStream());
      }
    }
    return file.getLen() + " " + file.getModificationTime() + " " + crc.getValue();
  }

  static Map<String, FileStatus> list(FileSystem fs, Path folder) throws IOException {
    Map<String, FileStatus> files = new TreeMap<>();
    for (FileStatus family : fs.listStatus(folder)) {
      if (family.isDirectory() && !family.getPath().getName().startsWith(".")) {
        for (FileStatus file : fs.listStatus(family.getPath())) {
          files.put(family.getPath().getName() + "/" + file.getPath().getName(), file);
        }
      }
    }
    return files;
  }
}

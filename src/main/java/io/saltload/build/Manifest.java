package io.saltload.build;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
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

/**
 * The HFiles of a finished build, with enough about each to tell later whether it is untouched: a
 * stamp, by {@code family/name}.
 */
public final class Manifest {
  private static final int FORMAT = 1;
  private static final String NAME = "manifest.json";

  private Manifest() {}

  /**
   * Checks a job's output against what its reducers said that they wrote, and saves the manifest.
   */
  public static void save(FileSystem fs, Path folder, Map<String, Long> written)
      throws IOException {
    Map<String, FileStatus> found = list(fs, folder);
    SortedMap<String, String> stamps = new TreeMap<>();
    for (Map.Entry<String, Long> file : written.entrySet()) {
      FileStatus status = found.get(file.getKey());
      if (status == null || status.getLen() != file.getValue()) {
        throw new IOException(
            "The HFile "
                + file.getKey()
                + " in "
                + folder
                + " is missing or not as it was written");
      }
      stamps.put(file.getKey(), stamp(fs, status));
    }
    JsonObject json = new JsonObject();
    json.addProperty("format", FORMAT);
    json.add("files", Json.tree(stamps));
    Json.write(fs, new Path(folder, NAME), json);
  }

  /** Returns a build's HFiles, or nothing if any of them is gone or has changed. */
  public static Optional<List<Path>> intactFiles(FileSystem fs, Path folder) throws IOException {
    try {
      JsonObject manifest = Json.read(fs, new Path(folder, NAME), JsonObject.class);
      if (manifest == null
          || !new JsonPrimitive(FORMAT).equals(manifest.get("format"))
          || !manifest.has("files")) {
        return Optional.empty();
      }
      Map<String, FileStatus> found = list(fs, folder);
      List<Path> paths = new ArrayList<>();
      for (Map.Entry<String, JsonElement> file : manifest.getAsJsonObject("files").entrySet()) {
        FileStatus status = found.get(file.getKey());
        if (status == null || !stamp(fs, status).equals(file.getValue().getAsString())) {
          return Optional.empty();
        }
        paths.add(status.getPath());
      }
      return Optional.of(paths);
    } catch (FileNotFoundException
        | ChecksumException
        | com.google.gson.JsonParseException goneOrDamaged) {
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

  public static Map<String, FileStatus> list(FileSystem fs, Path folder) throws IOException {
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

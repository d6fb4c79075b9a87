package io.saltload.input.files;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.input.record.Allow;
import io.saltload.internal.Futures;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Refuses the files of a table whose own metadata says which of them, and which of their rows,
 * count.
 */
public final class LakeTables {
  private static final int THREADS = 16;

  /** The kinds of table, by what lies in their root folder. */
  private static final SortedMap<String, String> MARKS =
      new TreeMap<>(
          Map.of(
              "_delta_log",
              "a Delta table",
              ".hoodie",
              "a Hudi table",
              "metadata/*.metadata.json*",
              "an Iceberg table",
              "schema/schema-0",
              "a Paimon table",
              "_spark_metadata",
              "the output of a Spark stream"));

  /** Hive pads its numbers to seven digits, and eight would be a date. */
  private static final Pattern TRANSACTION =
      Pattern.compile(
          "(base_\\d{7}|(delete_)?delta_\\d{7}_\\d{7}(_\\d+)?)(_v\\d+)?|delete_delta_\\d+_\\d+.*|delta_\\d+_\\d+_\\d{4}");

  private LakeTables() {}

  public static void requireNone(Configuration conf, List<SourceFile> files) throws IOException {
    Set<Path> folders = new LinkedHashSet<>();
    for (SourceFile file : files) {
      for (Path folder = file.path().getParent(); folder != null && folders.add(folder); ) {
        folder = folder.getParent();
      }
    }
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<?>> checks = new ArrayList<>();
      for (Path folder : folders) {
        checks.add(
            threads.submit(
                () -> {
                  requireNoRoot(conf, folder);
                  return null;
                }));
      }
      for (Future<?> check : checks) {
        Futures.get(check);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static void requireNoRoot(Configuration conf, Path folder) throws IOException {
    if (TRANSACTION.matcher(folder.getName()).matches()) {
      throw refusal(folder.getParent(), "a transactional Hive table");
    }
    FileSystem fs = folder.getFileSystem(conf);
    for (Map.Entry<String, String> mark : MARKS.entrySet()) {
      if (holds(fs, folder, mark.getKey())) {
        throw refusal(folder, mark.getValue());
      }
    }
  }

  private static boolean holds(FileSystem fs, Path folder, String mark) throws IOException {
    String[] parts = mark.split("/", 2);
    try {
      Path child = new Path(folder, parts[0]);
      GlobFilter name = new GlobFilter(parts[parts.length - 1]);
      return fs.getFileStatus(child).isDirectory()
          && (parts.length == 1 || fs.listStatus(child, name).length > 0);
    } catch (FileNotFoundException
        | AccessControlException
        | AccessDeniedException notThereOrOutOfReach) {
      return false;
    }
  }

  private static SaltloadException refusal(Path root, String kind) {
    return badOptions(
        "%s is %s, whose files may hold rows that were deleted, replaced or never committed. Read"
            + " it with Spark and write it with the format saltload, as docs/spark.md shows; or"
            + " pass %s to load the files as they are",
        SourceFile.shown(root), kind, Allow.RAW_FILES.option());
  }
}

package io.saltload.load;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.build.Evidence;
import io.saltload.input.InputFiles;
import io.saltload.input.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The folders under --work-dir: {@code TABLE/LOAD/attempt-ID} and {@code TABLE/LOAD/rejects-ID}.
 */
public final class WorkDir {
  /** The setting that stands in for --work-dir. */
  public static final String SETTING = "saltload.work.dir";

  private static final String ATTEMPT = "attempt-";

  final FileSystem fs;
  private final Path root;
  private final Path tableFolder;

  WorkDir(Configuration conf, @Nullable String given, TableName table) throws IOException {
    String text = given != null ? given : conf.get(SETTING, "saltload-work");
    if (text.contains("${")) {
      throw badOptions(
          "--work-dir cannot hold ${, which Hadoop would expand; choose another folder");
    }
    Path path = InputFiles.path("--work-dir", text);
    fs = path.getFileSystem(conf);
    root = fs.makeQualified(path);
    tableFolder = new Path(root, table.getNameAsString().replace(':', '+'));
  }

  /** Refuses an input folder that holds this one, since each run would then change the input. */
  void requireOutside(Configuration conf, List<String> inputs) throws IOException {
    for (String input : inputs) {
      Path path = InputFiles.path("--input", input);
      Path qualified = path.getFileSystem(conf).makeQualified(path);
      for (Path folder = tableFolder; folder != null; folder = folder.getParent()) {
        if (folder.equals(qualified)) {
          throw badOptions(
              "The work folder %s lies in the input %s; pass a --work-dir elsewhere",
              SourceFile.shown(root), input);
        }
        if (folder.getName().startsWith("_") || folder.getName().startsWith(".")) {
          break;
        }
      }
    }
  }

  Path newAttempt(String loadId) {
    return new Path(loadFolder(loadId), ATTEMPT + newId());
  }

  /** HDFS allows no colon in a name, and no load id holds a percent sign. */
  private Path loadFolder(String loadId) {
    return new Path(tableFolder, loadId.replace(':', '%'));
  }

  /** Each attempt has its own, so that a rerun never overwrites rejects that someone is mending. */
  static Path rejectsBeside(Path attempt) {
    return new Path(attempt.getParent(), attempt.getName().replace(ATTEMPT, "rejects-"));
  }

  interface ScratchWork<T> {
    T run(Path scratch) throws IOException;
  }

  /** Runs work in a folder of its own, and leaves no trace of it. */
  <T> T withScratch(ScratchWork<T> work) throws IOException {
    Path existing = root;
    while (!fs.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    Path scratch = new Path(root, "scratch-" + newId());
    try {
      return work.run(scratch);
    } finally {
      fs.delete(scratch, true);
      for (Path made = root; !made.equals(existing) && removeIfEmpty(made); ) {
        made = made.getParent();
      }
    }
  }

  boolean removeIfEmpty(Path folder) {
    try {
      return fs.delete(folder, false);
    } catch (IOException notEmpty) {
      return false;
    }
  }

  /** Removes all that a verified load no longer needs: every attempt, but for one's receipts. */
  void tidy(Configuration conf, String loadId, Evidence kept) throws IOException {
    Path keptAttempt = kept.folder().getParent();
    FileSystem keptFs = keptAttempt.getFileSystem(conf);
    removeChildren(
        fs,
        loadFolder(loadId),
        child ->
            child.getName().startsWith(ATTEMPT) && !child.getName().equals(keptAttempt.getName()));
    removeChildren(keptFs, keptAttempt, child -> !child.getName().equals(kept.folder().getName()));
    keptFs.delete(kept.hfiles(), true);
  }

  private static void removeChildren(FileSystem fs, Path folder, PathFilter filter)
      throws IOException {
    if (fs.exists(folder)) {
      for (FileStatus child : fs.listStatus(folder, filter)) {
        fs.delete(child.getPath(), true);
      }
    }
  }

  private static String newId() {
    return UUID.randomUUID().toString().substring(0, 8);
  }
}

package io.saltload.write;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.job.Settings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * The folders under --work-dir: {@code attempt-ID}, {@code rejects-ID} and {@code saved-ID} in
 * {@code TABLE/LOAD}.
 */
public final class WorkDir {
  /** The setting that stands in for --work-dir. */
  public static final String SETTING = "saltload.work.dir";

  private static final String DEFAULT = "saltload-work";
  private static final String ATTEMPT = "attempt-";
  private static final String SAVED = "saved-";

  /** No load id starts with a dot. */
  private static final String SCRATCH = ".scratch-";

  private final Configuration conf;
  private final FileSystem fs;
  private final Path root;
  private final Path tableFolder;

  public WorkDir(Configuration conf, @Nullable String given, TableName table) throws IOException {
    String text = given != null ? given : conf.get(SETTING, DEFAULT);
    if (text.contains("${")) {
      throw badOptions(
          "--work-dir cannot hold ${, which Hadoop would expand; choose another folder");
    }
    Path path = InputFiles.path("--work-dir", text);
    this.conf = conf;
    fs = path.getFileSystem(conf);
    root = fs.makeQualified(path);
    tableFolder = new Path(root, table.getNameAsString().replace(':', '+'));
    Path existing = nearestExisting();
    if (!existing.isRoot() && !fs.getFileStatus(existing).isDirectory()) {
      throw badOptions(
          "Cannot use --work-dir %s, as %s is a file; pass a folder",
          SourceFile.shown(root), SourceFile.shown(existing));
    }
    tighten();
  }

  /**
   * Makes the table's folder private, as an earlier release may have left it open. A --work-dir
   * that was there is the user's own.
   */
  private void tighten() throws IOException {
    if (root.getName().equals(DEFAULT)) {
      Privacy.restrict(fs, root, conf, false);
    }
    Privacy.restrict(fs, tableFolder, conf, true);
  }

  private Path inTableFolder(Path folder) throws IOException {
    Privacy.create(fs, tableFolder, conf);
    return folder;
  }

  boolean isEncrypted() throws IOException {
    return fs.getFileStatus(nearestExisting()).isEncrypted();
  }

  private Path nearestExisting() throws IOException {
    Path path = tableFolder;
    while (!path.isRoot() && !isThere(path)) {
      path = path.getParent();
    }
    return path;
  }

  private boolean isThere(Path path) throws IOException {
    try {
      return fs.exists(path);
    } catch (AccessControlException | ParentNotDirectoryException belowAFileOrForbidden) {
      return false;
    }
  }

  /** A commit renames files into HBase's folder, which HDFS refuses across encryption zones. */
  public void requireHBasesEncryptionZone() throws IOException {
    if (!(fs instanceof DistributedFileSystem)
        || !Settings.isChosen(conf, HConstants.HBASE_DIR)
        || conf.getBoolean(BulkLoadHFiles.ALWAYS_COPY_FILES, false)) {
      return;
    }
    Path hbase = new Path(conf.get(HConstants.HBASE_DIR));
    if (hbase.getFileSystem(conf).getUri().equals(fs.getUri())
        && !inOneZone(nearestExisting(), hbase)) {
      throw badOptions(
          "The work folder %s and HBase's folder %s are not in the same HDFS encryption zone, so"
              + " HBase could not move the HFiles in; pass a --work-dir in HBase's zone, or --mode"
              + " put",
          root, hbase);
    }
  }

  private boolean inOneZone(Path work, Path hbase) throws IOException {
    DistributedFileSystem hdfs = (DistributedFileSystem) fs;
    try {
      return Objects.equals(hdfs.getEZForPath(work), hdfs.getEZForPath(hbase));
    } catch (AccessControlException hbasesFolderIsPrivate) {
      return agreeOnEncryption(work, hbase);
    }
  }

  private boolean agreeOnEncryption(Path work, Path hbase) throws IOException {
    try {
      return fs.getFileStatus(work).isEncrypted() == fs.getFileStatus(hbase).isEncrypted();
    } catch (AccessControlException cannotTell) {
      return true;
    }
  }

  /** Refuses an input folder that holds this one, since each run would then change the input. */
  public void requireOutside(List<String> inputs) throws IOException {
    for (String input : inputs) {
      Path path = InputFiles.path("--input", input);
      Path qualified = path.getFileSystem(conf).makeQualified(path);
      for (Path folder = tableFolder; folder != null; folder = folder.getParent()) {
        if (folder.equals(qualified)) {
          throw badOptions(
              "The work folder %s lies in the input %s; pass a --work-dir elsewhere",
              SourceFile.shown(root), input);
        }
        if (InputFiles.isHiddenFolder(folder.getName())) {
          break;
        }
      }
    }
  }

  public Path newAttempt(String loadId) throws IOException {
    return inTableFolder(new Path(loadFolder(loadId), ATTEMPT + newId()));
  }

  public Path newSaved(String loadId) throws IOException {
    return inTableFolder(new Path(loadFolder(loadId), SAVED + newId()));
  }

  /** HDFS allows no colon in a name, and no load id holds a percent sign. */
  public Path loadFolder(String loadId) {
    return new Path(tableFolder, loadId.replace(':', '%'));
  }

  /** Each attempt has its own, so that a rerun never overwrites rejects that someone is mending. */
  public static Path rejectsBeside(Path attempt) {
    return new Path(attempt.getParent(), attempt.getName().replace(ATTEMPT, "rejects-"));
  }

  public interface ScratchWork<T> {
    T run(Path scratch) throws IOException;
  }

  /** Runs work in a folder of its own, and leaves no trace of it. */
  public <T> T withScratch(ScratchWork<T> work) throws IOException {
    Path existing = tableFolder;
    while (!fs.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    Path scratch = new Path(tableFolder, SCRATCH + newId());
    try {
      return work.run(inTableFolder(scratch));
    } finally {
      fs.delete(scratch, true);
      for (Path made = tableFolder; !made.equals(existing) && removeIfEmpty(fs, made); ) {
        made = made.getParent();
      }
    }
  }

  public static boolean isScratch(Path folder) {
    return folder.getName().matches(Pattern.quote(SCRATCH) + "\\p{XDigit}{8}");
  }

  /** Returns the folders of the table's writes, and its scratch folders. */
  public List<FileStatus> tableFolders() throws IOException {
    return children(fs, tableFolder);
  }

  public static boolean removeIfEmpty(FileSystem fs, Path folder) {
    try {
      return fs.delete(folder, false);
    } catch (IOException notEmpty) {
      return false;
    }
  }

  /** Returns the folders in which drivers have staged or saved cells under an id. */
  List<Path> attemptsOf(String loadId) throws IOException {
    return children(fs, loadFolder(loadId)).stream()
        .map(FileStatus::getPath)
        .filter(child -> child.getName().startsWith(ATTEMPT) || child.getName().startsWith(SAVED))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /**
   * Removes a folder that Saltload made, in any work folder, and its parent if that is then empty.
   */
  public void remove(Path folder) throws IOException {
    FileSystem own = folder.getFileSystem(conf);
    own.delete(folder, true);
    removeIfEmpty(own, folder.getParent());
  }

  /** Returns nothing for a folder that another driver, or the user, has cleared away. */
  public static List<FileStatus> children(FileSystem fs, Path folder) throws IOException {
    try {
      return List.of(fs.listStatus(folder));
    } catch (FileNotFoundException gone) {
      return List.of();
    }
  }

  private static String newId() {
    return UUID.randomUUID().toString().substring(0, 8);
  }

  /** Returns a folder for a build that is to end up outside the work folder. */
  public static Path attemptBeside(Path folder) {
    return new Path(folder.getParent(), "_" + folder.getName() + "-" + ATTEMPT + UUID.randomUUID());
  }
}

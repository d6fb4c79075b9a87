package io.saltload.write.upkeep;

import io.saltload.input.RejectsFolder;
import io.saltload.input.files.SourceFile;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.legacy.OldRejects;
import io.saltload.proof.receipt.SavedCells;
import io.saltload.write.WorkDir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Removes the files in a write's folders that Saltload made there, and no other. */
final class Leftovers {
  private static final Pattern OWN =
      Pattern.compile(
          "attempt-\\p{XDigit}{8}/\\d+/((receipts|clears|records)/\\d+|hfiles/.+)|saved-\\p{XDigit}{8}/("
              + SavedCells.FILES
              + ")|scan-[\\p{XDigit}-]{36}/.+");
  private static final Pattern OWN_FOLDER =
      Pattern.compile("(attempt|saved|rejects)-\\p{XDigit}{8}|scan-[\\p{XDigit}-]{36}");

  long bytes;

  private final Configuration conf;
  private final boolean dryRun;

  Leftovers(Configuration conf, boolean dryRun) {
    this.conf = conf;
    this.dryRun = dryRun;
  }

  void removeIfScratch(Path folder) throws IOException {
    if (WorkDir.isScratch(folder)) {
      removeUnder(folder.getFileSystem(conf), folder, "", name -> true);
    }
  }

  /** Rejects stay while an unfinished write is loading them. */
  void remove(Set<Path> folders, List<WriteRecord> unfinished) throws IOException {
    for (Path folder : folders) {
      FileSystem fs = folder.getFileSystem(conf);
      if (OWN_FOLDER.matcher(folder.getName()).matches()
          && unfinished.stream()
              .noneMatch(write -> write.firstFile.startsWith(SourceFile.shown(folder) + "/"))) {
        Set<String> rejects = RejectsFolder.filesIn(fs, folder, OldRejects::namesFor);
        removeUnder(
            fs,
            folder,
            "",
            name -> rejects.contains(name) || OWN.matcher(folder.getName() + "/" + name).matches());
        if (!dryRun) {
          WorkDir.removeIfEmpty(fs, folder.getParent());
        }
      }
    }
  }

  /** The list of a folder's rejects, which starts with an underscore, goes last. */
  private void removeUnder(FileSystem fs, Path folder, String prefix, Predicate<String> isOwn)
      throws IOException {
    List<FileStatus> children = new ArrayList<>(WorkDir.children(fs, folder));
    children.sort(Comparator.comparing(child -> child.getPath().getName().startsWith("_")));
    for (FileStatus child : children) {
      String name = prefix + child.getPath().getName();
      if (child.isDirectory()) {
        removeUnder(fs, child.getPath(), name + "/", isOwn);
      } else if (isOwn.test(name)) {
        bytes += child.getLen();
        if (!dryRun && !fs.delete(child.getPath(), false) && fs.exists(child.getPath())) {
          throw new IOException("Cannot remove " + SourceFile.shown(child.getPath()));
        }
      }
    }
    if (!dryRun) {
      WorkDir.removeIfEmpty(fs, folder);
    }
  }
}

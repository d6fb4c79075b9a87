package io.saltload.write.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.job.HBaseCluster;
import io.saltload.job.Progress;
import io.saltload.ledger.History;
import io.saltload.ledger.LedgerEntry;
import io.saltload.ledger.LoadRecord;
import io.saltload.ledger.WriteKind;
import io.saltload.proof.Spread;
import io.saltload.write.Advice;
import io.saltload.write.Ending;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.Steps;
import io.saltload.write.TableWork;
import io.saltload.write.plan.WorkDir;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;

/** The clean command: removes what finished writes have left in the work folder. */
public final class Cleaning extends Outcome {
  /** A scratch folder belongs to no record, so only its age shows that its driver is gone. */
  private static final Duration SCRATCH_LIFE = Duration.ofDays(1);

  public final List<String> cleaned;
  public final long bytes;

  private Cleaning(TableName table, Ending ending, Steps steps, List<String> cleaned, long bytes) {
    super(table, ending, steps, Spread.NONE);
    this.cleaned = List.copyOf(cleaned);
    this.bytes = bytes;
  }

  public static Cleaning run(HBaseCluster cluster, UpkeepOptions options, Progress progress) {
    Steps steps = new Steps(progress);
    List<String> cleaned = new ArrayList<>();
    Leftovers leftovers = new Leftovers(cluster.conf, options.dryRun);
    Ending ending =
        Ending.of(
            () ->
                steps.call(
                    "clean",
                    () -> {
                      clean(
                          TableWork.open(cluster, options.table, options.workDir, steps),
                          options,
                          leftovers,
                          cleaned);
                      return options.dryRun ? Status.DRY_RUN : Status.CLEANED;
                    }));
    return new Cleaning(options.table.name, ending, steps, cleaned, leftovers.bytes);
  }

  private static void clean(
      TableWork work, UpkeepOptions options, Leftovers leftovers, List<String> cleaned)
      throws IOException {
    long now = work.ledger.now();
    long before = now - requireNonNull(options.olderThan).toMillis();
    History history = work.ledger.history();
    List<LoadRecord> unfinished =
        history.writes.stream().filter(write -> !history.isFinished(write)).collect(toList());
    Set<String> present = new HashSet<>();
    for (FileStatus folder : work.folders.tableFolders()) {
      present.add(folder.getPath().getName());
      if (folder.getModificationTime() < Math.min(before, now - SCRATCH_LIFE.toMillis())) {
        leftovers.removeIfScratch(folder.getPath());
      } else if (folder.getModificationTime() <= before && WorkDir.isScratch(folder.getPath())) {
        work.steps.warn(
            "Left "
                + SourceFile.shown(folder.getPath())
                + ", which may hold rows, as a command may still be using it. Clean again once it"
                + " is a day old");
      }
    }
    Predicate<LoadRecord> isDue =
        write -> history.isFinished(write) && Math.max(write.timestamp, write.settledAt) <= before;
    for (LoadRecord write : history.writes) {
      if (isDue.test(write)
          && write.kind != WriteKind.UNDO
          && (!write.cleaned || present.contains(work.folders.loadFolder(write.id).getName()))) {
        long bytes = leftovers.bytes;
        LedgerEntry entry = work.ledger.entryOf(write);
        // Marked first: an undo that has marked it meanwhile still needs the files.
        if (entry.record.undone == write.undone
            && (options.dryRun
                || work.ledger.tryChange(entry, record -> record.cleaned = true, null))) {
          leftovers.remove(foldersOf(work, entry, isDue), unfinished);
          if (!write.cleaned || leftovers.bytes > bytes) {
            cleaned.add(write.id);
          }
        }
      }
    }
    if (!unfinished.isEmpty()) {
      work.steps.warn(
          "Left the folders of unfinished writes: "
              + Advice.named(unfinished.stream().map(write -> write.id).collect(toList()))
              + ". Run each one's command again, or undo it");
    }
  }

  /**
   * Returns the folders that a record names, and those of dead attempts unless a namesake may own
   * them.
   */
  private static Set<Path> foldersOf(TableWork work, LedgerEntry entry, Predicate<LoadRecord> isDue)
      throws IOException {
    Set<Path> named = new HashSet<>();
    entry.digest().ifPresent(digest -> named.add(digest.folder().getParent()));
    entry.record.savedFolder().ifPresent(named::add);
    entry
        .digest()
        .ifPresent(digest -> named.add(WorkDir.rejectsBeside(digest.folder().getParent())));
    Set<Path> parents =
        named.stream().map(Path::getParent).collect(Collectors.toCollection(HashSet::new));
    parents.add(work.folders.loadFolder(entry.record.id));
    Set<Path> all = new HashSet<>(named);
    for (Path parent : parents) {
      WorkDir.children(parent.getFileSystem(work.cluster.conf), parent)
          .forEach(child -> all.add(child.getPath()));
    }
    // Read after the listing, so that it has any write that has just made a folder.
    return work.ledger.namesakes(entry.record.id).stream()
            .allMatch(other -> isDue.test(other.record))
        ? all
        : named;
  }
}

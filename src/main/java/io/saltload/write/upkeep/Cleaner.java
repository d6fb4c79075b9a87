package io.saltload.write.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Cluster;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.Ledgers;
import io.saltload.ledger.WriteRecord;
import io.saltload.write.Advice;
import io.saltload.write.Steps;
import io.saltload.write.UpkeepOptions;
import io.saltload.write.WorkDir;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Picks the folders that one clean removes: those of a table, and of dropped ones that had its
 * name.
 */
final class Cleaner {
  /** A scratch folder belongs to no record, so only its age shows that its driver is gone. */
  private static final Duration SCRATCH_LIFE = Duration.ofDays(1);

  final List<String> cleaned = new ArrayList<>();
  final Leftovers leftovers;
  private final Cluster cluster;
  private final UpkeepOptions options;
  private final Steps steps;
  private final Ledgers ledgers;

  /** Null if the table has been dropped. */
  private @Nullable Ledger current;

  private List<WriteRecord> unfinished = List.of();
  private long before;

  Cleaner(Cluster cluster, UpkeepOptions options, Steps steps) {
    this.cluster = cluster;
    this.options = options;
    this.steps = steps;
    ledgers = new Ledgers(cluster);
    leftovers = new Leftovers(cluster.conf(), options.dryRun);
  }

  void run() throws IOException {
    TableName table = options.table.name;
    // Listed first, so that a table which is created meanwhile is not taken for a dropped one.
    Set<String> ids = new TreeSet<>(ledgers.tableIdsOf(table));
    Optional<String> currentId = cluster.table(table).find().map(TableLayout::idOf);
    currentId.ifPresent(ids::add);
    if (ids.isEmpty()) {
      throw TableAdmin.missing(table);
    }
    if (currentId.isPresent()) {
      current = ledgers.of(table, currentId.get());
      History history = current.history();
      unfinished =
          history.writes.stream().filter(write -> !history.isFinished(write)).collect(toList());
    }
    long now = ledgers.of(table, ids.iterator().next()).now();
    before = now - requireNonNull(options.olderThan).toMillis();
    WorkDir folders = new WorkDir(cluster.conf(), options.workDir, table);
    Set<String> present = cleanScratch(folders, now);
    for (String id : ids) {
      clean(ledgers.of(table, id), folders, present);
    }
    if (!unfinished.isEmpty()) {
      steps.warn(
          "Left the folders of unfinished writes: "
              + Advice.named(unfinished.stream().map(write -> write.id).collect(toList()))
              + ". Run each one's command again, or undo it");
    }
  }

  /** Returns the names of all the table's folders. */
  private Set<String> cleanScratch(WorkDir folders, long now) throws IOException {
    Set<String> present = new HashSet<>();
    for (FileStatus folder : folders.tableFolders()) {
      present.add(folder.getPath().getName());
      if (folder.getModificationTime() < Math.min(before, now - SCRATCH_LIFE.toMillis())) {
        leftovers.removeIfScratch(folder.getPath());
      } else if (folder.getModificationTime() <= before && WorkDir.isScratch(folder.getPath())) {
        steps.warn(
            "Left "
                + SourceFile.shown(folder.getPath())
                + ", which may hold rows, as a command may still be using it. Clean again once it"
                + " is a day old");
      }
    }
    return present;
  }

  private void clean(Ledger ledger, WorkDir folders, Set<String> present) throws IOException {
    History history = ledger.history();
    // No write of a dropped table will ever be finished.
    Predicate<WriteRecord> isDue =
        write ->
            (!ledger.equals(current) || (history.isFinished(write) && !isNeededByUnfinished(write)))
                && Math.max(write.timestamp, write.settledAt) <= before;
    if (!options.dryRun) {
      Erasures.apply(ledger, isDue);
    }
    for (WriteRecord write : history.writes) {
      if (isDue.test(write)
          && (!write.cleaned || present.contains(folders.loadFolder(write.id).getName()))) {
        long bytes = leftovers.bytes;
        // Marked first: an undo that has marked it meanwhile still needs the files.
        if (options.dryRun
            || ledger.changeIf(
                write, now -> now.undone == write.undone, now -> now.cleaned = true)) {
          leftovers.remove(foldersOf(write, ledger, folders, isDue), unfinished);
          if (!write.cleaned || leftovers.bytes > bytes) {
            cleaned.add(write.id);
          }
        }
      }
    }
  }

  /** An earlier write that is resumed must learn which of its cells a load has cleared. */
  private boolean isNeededByUnfinished(WriteRecord load) {
    return load.clearsCells
        && load.stands()
        && unfinished.stream()
            .anyMatch(
                write ->
                    write.timestamp < load.timestamp
                        && (write.span == null
                            || write.extent().filter(load::touches).isPresent()));
  }

  /**
   * Returns the folders that a record names, and those of dead attempts unless a namesake may own
   * them.
   */
  private Set<Path> foldersOf(
      WriteRecord write, Ledger ledger, WorkDir folders, Predicate<WriteRecord> isDue)
      throws IOException {
    Set<Path> named = new HashSet<>();
    ledger
        .digestOf(write)
        .ifPresent(
            digest ->
                named.addAll(List.of(digest.attempt(), WorkDir.rejectsBeside(digest.attempt()))));
    write.savedFolder().ifPresent(named::add);
    write.rejectsFolder().ifPresent(named::add);
    Set<Path> parents =
        named.stream().map(Path::getParent).collect(Collectors.toCollection(HashSet::new));
    parents.add(folders.loadFolder(write.id));
    Set<Path> all = new HashSet<>(named);
    for (Path parent : parents) {
      WorkDir.children(parent.getFileSystem(cluster.conf()), parent)
          .forEach(child -> all.add(child.getPath()));
    }
    // Read after the listing, so that it has any write that has just made a folder.
    boolean nameIsFree =
        current == null || ledger.equals(current) || current.namesakes(write.id).isEmpty();
    return nameIsFree && ledger.namesakes(write.id).stream().allMatch(isDue) ? all : named;
  }
}

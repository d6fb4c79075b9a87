package io.saltload.write.load.plan;

import static io.saltload.SaltloadException.badData;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.SaltloadException;
import io.saltload.build.BuildResult;
import io.saltload.build.Extras;
import io.saltload.build.FileFindings;
import io.saltload.build.changes.Comparison;
import io.saltload.build.changes.Differences;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputHeads;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.Blame;
import io.saltload.internal.Printable;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.FileContent;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.FileVersion;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.proof.receipt.Births;
import io.saltload.write.Advice;
import io.saltload.write.Allowance;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds how a load's files differ from what earlier loads took. What one build shows, such as that
 * a file is a known one under a new name, may call for another.
 */
public final class FileChanges {
  /**
   * How many earlier loads' lists one build reads for its files' own names, and again for other
   * names.
   */
  static final int MOST_LISTS = 200;

  /**
   * A list takes as much room as the receipts and slows the build, which in a small load nobody
   * notices.
   */
  private static final long LISTED_TEXT_BYTES = 64 << 20;

  private final TableWork table;
  private final LoadOptions options;
  private final WriteRecord load;
  private final History history;
  private final boolean listsRecords;
  private final List<FileChange> files = new ArrayList<>();
  private final EarlierLists lists;
  private final ReturningRecords returning;
  private final SparingFiles others;

  private boolean hasLookedForOriginals;

  /** The times of the records to withdraw. */
  private TimeWindow withdrawn = TimeWindow.NONE;

  FileChanges(TableWork table, LoadOptions options, WriteRecord load, InputHeads heads)
      throws IOException {
    this.table = table;
    this.options = options;
    this.load = load;
    history = table.ledger.history();
    lists = new EarlierLists(table);
    returning = new ReturningRecords(table, options, load, history, lists);
    others = new SparingFiles(table, options, load.timestamp, history, files, lists);
    listsRecords =
        options.readsFiles()
            && !options.input.isImportTsv
            && (load.feed != null || options.force || heads.textBytes() <= LISTED_TEXT_BYTES);
    for (FileHistory file : FileHistory.of(SourceFile.among(heads.given), table.ledger, history)) {
      TimeWindow window = options.rows.windowOf(file.file.uri);
      files.add(
          new FileChange(
              load.timestamp,
              files.size(),
              file,
              window,
              load.feed == null ? List.of() : file.partsOf(window, load.timestamp),
              lists));
    }
  }

  long timestamp() {
    return load.timestamp;
  }

  /**
   * Returns what the next build is to do. Once rows have changed, it clears only what the write has
   * saved.
   */
  Extras extras() throws IOException {
    Comparison comparison =
        new Comparison(
            history.writes.stream()
                .filter(write -> write.undone)
                .map(write -> write.timestamp)
                .collect(toSet()),
            returning.corrections);
    for (FileChange file : files) {
      file.addTo(comparison);
    }
    returning.addTo(comparison);
    if (files.stream().anyMatch(file -> file.withdraws)) {
      long oldest =
          files.stream()
              .filter(file -> file.withdraws)
              .flatMap(file -> file.parts.stream())
              .mapToLong(part -> part.sighting.version.oldest)
              .min()
              .orElseThrow();
      comparison.births = new Births(table.ledger, undo -> undo.timestamp > oldest);
      comparison.loads =
          history.writes.stream()
              .map(write -> write.timestamp)
              .filter(timestamp -> timestamp >= oldest)
              .collect(toSet());
      others.keepTheirRecords(comparison, withdrawn);
    }
    return new Extras(
        !options.replace && (load.clearsCells || !hasBegun()), listsRecords ? comparison : null);
  }

  private boolean hasBegun() {
    return load.hasReached(WriteState.COMMITTING);
  }

  /** Learns from a build, and returns whether that must be made again. */
  boolean review(BuildResult built, RowRules rules) throws IOException {
    if (load.feed == null) {
      return false;
    }
    boolean again = lists.giveUp(built.differences.damagedLists);
    for (FileChange file : files) {
      again |= file.recognise(built.files.get(file.number).content);
    }
    if (!hasLookedForOriginals) {
      hasLookedForOriginals = true;
      again |= findOriginals(built);
    }
    again |= returning.review(built, rules, files);
    for (FileChange file : again ? List.<FileChange>of() : files) {
      boolean withdraws =
          onChange() == LoadOptions.OnChange.REPLACE
              && file.hasLost(built)
              && whyHeld(file, built) == null;
      again |= withdraws && !file.withdraws;
      file.withdraws |= withdraws;
      withdrawn =
          withdraws ? withdrawn.hull(built.differences.missingFrom(file.number).span) : withdrawn;
    }
    return again;
  }

  private LoadOptions.@Nullable OnChange onChange() {
    return !hasBegun()
        ? options.onChange
        : load.withdraws ? LoadOptions.OnChange.REPLACE : LoadOptions.OnChange.ADD;
  }

  /**
   * Looks for earlier files of other names with the same first record: one with the same records,
   * or else the latest.
   */
  private boolean findOriginals(BuildResult built) throws IOException {
    List<FileChange> strangers =
        files.stream()
            .filter(file -> file.mayBeCopy(built.files.get(file.number).content))
            .collect(toList());
    List<List<FileIndex.Sighting>> found =
        table
            .ledger
            .files()
            .sightingsOfHeads(
                strangers.stream()
                    .map(file -> built.files.get(file.number).content.head)
                    .collect(toList()),
                history);
    Map<FileChange, FileVersion> originals = new LinkedHashMap<>();
    boolean again = false;
    for (int i = 0; i < strangers.size(); i++) {
      FileChange file = strangers.get(i);
      FileContent now = built.files.get(file.number).content;
      List<FileIndex.Sighting> alike =
          found.get(i).stream()
              .filter(this::isEarlier)
              .filter(file.possibleOriginals(now))
              .collect(toList());
      alike.forEach(other -> file.kin.add(other.write.timestamp));
      alike.stream()
          .filter(other -> now.matches(other.version.content))
          .findFirst()
          .or(() -> alike.stream().findFirst())
          .filter(
              other ->
                  !options.input.timeColumns.isEmpty()
                      || file.mayBeTimelessCopyOf(other, now, load.feed))
          .ifPresent(other -> originals.put(file, other.version));
      again |= alike.isEmpty() && file.lookAmongOldLoads(now);
    }
    Iterator<List<FileIndex.Sighting>> ofPaths =
        table.ledger.files().sightingsBeside(List.copyOf(originals.values()), history).iterator();
    for (Map.Entry<FileChange, FileVersion> copy : originals.entrySet()) {
      List<FileIndex.Sighting> ofPath = ofPaths.next();
      ofPath.forEach(other -> copy.getKey().kin.add(other.write.timestamp));
      again |=
          copy.getKey()
              .takeForCopyOf(
                  ofPath.stream()
                      .filter(
                          sighting ->
                              isEarlier(sighting) && sighting.version.hasStampOf(copy.getValue()))
                      .collect(toList()),
                  built.files.get(copy.getKey().number).content);
    }
    return again;
  }

  private boolean isEarlier(FileIndex.Sighting sighting) {
    return sighting.counts() && sighting.write.timestamp < load.timestamp;
  }

  /** Names the files that must wait. */
  public void blame(BuildResult built, Blame blame) throws IOException {
    for (FileChange file : files) {
      SaltloadException refusal = whyHeld(file, built);
      if (refusal != null) {
        blame.add(file.history.file, refusal);
      }
    }
  }

  private @Nullable SaltloadException whyHeld(FileChange file, BuildResult built)
      throws IOException {
    FileFindings found = built.files.get(file.number);
    String name = found.input.shownName();
    Optional<WriteRecord> untold = file.untoldSince(found.content);
    if (untold.isPresent() && !options.isCorrection) {
      return badData(
          "Which records of %s load %s has taken cannot be told, as where its list of records is"
              + " gone after clean. To load all of it again, which reverts any later corrections"
              + " and deletes of its rows, run load with the same options but --only-new=false"
              + " --force --input %s. To leave the table as it is, take the file out of the input",
          name, untold.get().id, Printable.forShell(name));
    }
    if (hasBegun()) {
      return null;
    }
    SaltloadException repeats = returning.whyHeld(file, built.differences.returns).orElse(null);
    if (repeats != null || !file.hasLost(built) || onChange() == LoadOptions.OnChange.ADD) {
      return repeats;
    }
    Differences.Missing missing = built.differences.missingFrom(file.number);
    String lack =
        String.format(
            Locale.ROOT,
            "%s lacks %,d record(s) that it had%s",
            name,
            missing.records,
            options.input.timeColumns.isEmpty()
                ? ""
                : ", the first at " + Instant.ofEpochMilli(missing.span.from()));
    if (onChange() == null) {
      return badData(
          "%s. Pass --on-change replace to withdraw them, or --on-change add to leave their rows",
          lack);
    }
    String obstacle = obstacleToWithdrawal(found, missing);
    return obstacle == null
        ? null
        : badData("%s, which --on-change replace does not withdraw %s", lack, obstacle);
  }

  private @Nullable String obstacleToWithdrawal(FileFindings found, Differences.Missing missing)
      throws IOException {
    Allowance most = options.safeguards.mostRemoved;
    List<WriteRecord> unfinished =
        history.unfinishedBefore(load.timestamp, RowScope.of(missing.span));
    if (found.rejected > 0) {
      return "while it has rejects, as they may be those. Mend them; the first is "
          + found.firstReject;
    }
    if (found.read == 0 && !options.allowEmpty) {
      return "as it has no record left. Deliver it again, or pass --allow-empty if that is meant";
    }
    if (most != null && !most.allows(missing.records, missing.records + found.content.records)) {
      return "as that is over --max-removed " + most + ". Check the delivery, or raise the limit";
    }
    Optional<SourceFile> unlisted = others.firstUnlisted(missing.span);
    if (unlisted.isPresent()) {
      return "as "
          + unlisted.get().shownName()
          + " may have them too, and has no list of records. Touch that file, so that it is"
          + " read with this one, or pass --on-change add";
    }
    return unfinished.isEmpty()
        ? null
        : "while the earlier writes "
            + Advice.named(unfinished.stream().map(write -> write.id).collect(toList()))
            + " may still change their rows. Finish or undo those";
  }

  /** Returns how many of the files hold just what an earlier load took. */
  public int unchangedIn(BuildResult built) {
    return (int)
        files.stream()
            .filter(file -> file.isUnchanged(built.files.get(file.number).content))
            .count();
  }

  /** Tells the ledger what the build has taken. That counts once its write is done. */
  public void record(BuildResult built) throws IOException {
    Map<SourceFile, FileVersion> versions = new LinkedHashMap<>();
    for (FileChange file : files) {
      versions.put(file.history.file, file.versionOf(built, listsRecords));
    }
    table.ledger.files().noteTaken(load, versions);
  }
}

package io.saltload.write.load.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.build.BuildResult;
import io.saltload.build.FileFindings;
import io.saltload.build.changes.Comparison;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.FileContent;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.FileVersion;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file of a load, and the earlier files that its records are held against: those of its own
 * name, and one that it is a copy of.
 */
final class FileChange {
  final int number;
  final FileHistory history;
  final List<FileHistory.Part> parts;
  boolean withdraws;

  private final long timestamp;
  private final TimeWindow window;
  private final EarlierLists lists;

  /** Whether it has turned out to hold what it did, under another date. */
  private boolean isTouched;

  /** The file of another name that it starts as, if there is one. */
  private List<FileHistory.Part> original = List.of();

  private boolean equalsOriginal;

  /**
   * The timestamps of the loads that took a file which starts as this one, or has its original's
   * name.
   */
  final Set<Long> kin = new HashSet<>();

  /** A load that may have taken its records, which have been corrected since. */
  private @Nullable WriteRecord suspect;

  /**
   * Whether its list will have the very write of each record, which is lost where one is passed
   * over without an earlier list.
   */
  private boolean isExact = true;

  FileChange(
      long timestamp,
      int number,
      FileHistory history,
      TimeWindow window,
      List<FileHistory.Part> parts,
      EarlierLists lists) {
    this.number = number;
    this.timestamp = timestamp;
    this.history = history;
    this.window = window;
    this.parts = parts;
    this.lists = lists;
  }

  void addTo(Comparison comparison) throws IOException {
    for (FileHistory.Part part : parts) {
      add(comparison, part.sighting, part.window, isAsThen(part), part.sighting.span());
    }
    for (FileHistory.Part part : original) {
      add(comparison, part.sighting, part.window, equalsOriginal, null);
    }

    for (WriteRecord later : withdrawalsSinceOriginal()) {
      lists
          .withdrawalBy(later)
          .ifPresent(rows -> comparison.forgetWithdrawn(later.timestamp, rows));
    }
    if (withdraws) {
      comparison.withdraw(number);
    }
  }

  private void add(
      Comparison comparison,
      FileIndex.Sighting earlier,
      TimeWindow times,
      boolean isSame,
      @Nullable TimeWindow ownSpan)
      throws IOException {
    long load = earlier.write.timestamp;
    boolean isOfOneWrite = earlier.version.oldest == load;
    Optional<RowFiles> list =
        isSame && isOfOneWrite && ownSpan == null ? Optional.empty() : lists.of(earlier);
    if (list.isPresent()) {
      comparison.compare(
          number, load, list.get(), requireNonNull(earlier.version.number), times, ownSpan);
    } else if (isSame) {
      comparison.passOver(number, load, times);
      isExact &= isOfOneWrite;
    }
  }

  private boolean isAsThen(FileHistory.Part part) {
    return (isTouched || part.sighting.version.fits(history.file))
        && !history.isShaken(part.sighting);
  }

  /** Returns the parts that have changed, and have no list to tell how. */
  private List<FileHistory.Part> blindParts() throws IOException {
    List<FileHistory.Part> blind = new ArrayList<>();
    for (FileHistory.Part part : parts) {
      if (!isAsThen(part) && lists.of(part.sighting).isEmpty()) {
        blind.add(part);
      }
    }
    return blind;
  }

  /** Returns whether the sums have just shown that a file without a list was only touched. */
  boolean recognise(FileContent now) throws IOException {
    boolean wasTouched = isTouched;
    isTouched = wasTouched || (!blindParts().isEmpty() && holdJust(parts, now));
    return isTouched && !wasTouched;
  }

  /** Returns whether one load took just these records, or several did between them. */
  private boolean holdJust(List<FileHistory.Part> some, FileContent now) throws IOException {
    FileContent sum = new FileContent();
    boolean isOfOne = false;
    for (FileIndex.Sighting earlier :
        some.stream().map(part -> part.sighting).distinct().collect(toList())) {
      FileContent content = lists.contentOf(earlier);
      isOfOne |=
          now.matches(content)
              && some.stream()
                  .allMatch(
                      part ->
                          part.sighting.version.hasStampOf(earlier.version)
                              || part.sighting.version.fits(history.file));
      sum.add(content != null ? content : new FileContent());
    }
    return isOfOne || (now.records > 0 && now.matches(sum));
  }

  boolean mayBeCopy(FileContent now) {
    return now.records > 0 && !isTouched;
  }

  /**
   * Tells which files that start as this one it may be a copy of. If one of its own name once
   * started so, it is held against that name's latest alone, so that it loads when it is put back,
   * unless it is just what another has become since.
   */
  Predicate<FileIndex.Sighting> possibleOriginals(FileContent now) {
    List<FileIndex.Sighting> own =
        history.sightings.stream().filter(FileIndex.Sighting::counts).collect(toList());
    if (parts.isEmpty()
        || own.stream()
            .map(sighting -> sighting.version.content)
            .noneMatch(content -> content != null && content.head == now.head)) {
      return other -> true;
    }
    boolean isPutBack = own.stream().anyMatch(sighting -> now.matches(sighting.version.content));
    long latest = own.get(0).write.timestamp;
    return other ->
        !isPutBack && other.write.timestamp > latest && now.matches(other.version.content);
  }

  /**
   * Takes it for a copy of what some loads took of another file. Returns whether that changes the
   * build.
   */
  boolean takeForCopyOf(List<FileIndex.Sighting> sightings, FileContent now) throws IOException {
    original = FileHistory.partsOf(sightings, TimeWindow.ALL, Long.MAX_VALUE);
    equalsOriginal =
        holdJust(original, now)
            && original.stream().noneMatch(part -> history.isShaken(part.sighting));
    return equalsOriginal || blindOriginal().size() < original.size();
  }

  boolean isCopy() {
    return equalsOriginal;
  }

  boolean hasOriginal() {
    return !original.isEmpty();
  }

  /**
   * Earlier releases kept no file's first record, so any of their loads among its times may have
   * taken it under another name. Returns whether one's sums show that.
   */
  boolean lookAmongOldLoads(FileContent now) throws IOException {
    for (WriteRecord old : history.writes.writes) {
      FileIndex.Sighting guess =
          new FileIndex.Sighting(old, new FileVersion(history.file, TimeWindow.ALL, old.timestamp));
      if (old.hashedNoFile
          && guess.counts()
          && parts.isEmpty()
          && guess.span().overlaps(now.span)
          && now.matches(lists.contentOf(guess))) {
        return takeForCopyOf(List.of(guess), now);
      }
    }
    return false;
  }

  private List<FileIndex.Sighting> blindOriginal() throws IOException {
    List<FileIndex.Sighting> blind = new ArrayList<>();
    for (FileHistory.Part part : original) {
      if (!equalsOriginal && lists.of(part.sighting).isEmpty()) {
        blind.add(part.sighting);
      }
    }
    return blind;
  }

  /** What these have withdrawn is new again, though the original had it. */
  private List<WriteRecord> withdrawalsSinceOriginal() {
    return original.stream()
        .flatMap(part -> correctionsAfter(part.sighting.write.timestamp, part.sighting.span()))
        .filter(later -> later.withdraws)
        .distinct()
        .collect(toList());
  }

  private Stream<WriteRecord> correctionsOf(FileIndex.Sighting earlier) {
    return correctionsAfter(earlier.version.oldest, earlier.span());
  }

  /** A load that is resumed is no correction to itself. */
  private Stream<WriteRecord> correctionsAfter(long earlier, TimeWindow times) {
    return history
        .writes
        .correctionsAfter(earlier, RowScope.of(times))
        .filter(later -> later.timestamp != timestamp);
  }

  /**
   * Records without a time may well come again, as in a series of snapshots. So this file is
   * another's copy only if nothing speaks against that. It is held where that decides a row.
   */
  boolean mayBeTimelessCopyOf(FileIndex.Sighting other, FileContent now, @Nullable String feed) {
    boolean isSame = now.matches(other.version.content);
    if (!(isSame && other.version.fits(history.file))
        && correctionsOf(other).anyMatch(later -> isSame || !Objects.equals(later.feed, feed))) {
      suspect = other.write;
      return false;
    }
    return isSame;
  }

  /**
   * Returns the load since which the file has changed in a way that cannot be told, if there is
   * one.
   */
  Optional<WriteRecord> untoldSince(FileContent now) throws IOException {
    for (FileHistory.Part blind : blindParts()) {
      if (!hasMovedOn(blind.sighting.span().intersect(blind.window), now)) {
        return Optional.of(blind.sighting.write);
      }
    }
    for (WriteRecord later : withdrawalsSinceOriginal()) {
      // Another file's withdrawal has spared what the original had.
      if (kin.contains(later.timestamp) && lists.withdrawalBy(later).isEmpty()) {
        return Optional.of(original.get(0).sighting.write);
      }
    }

    // Under a new name, to load it all is wrong only if that would revert something.
    return blindOriginal().stream()
        .filter(copied -> correctionsOf(copied).findAny().isPresent())
        .map(copied -> copied.write)
        .findFirst()
        .or(() -> Optional.ofNullable(suspect));
  }

  private static boolean hasMovedOn(TimeWindow gone, FileContent now) {
    return gone.isEmpty() || (now.records > 0 && gone.to() <= now.span.from());
  }

  /** Returns whether it lacks records that it had, other than by moving on. */
  boolean hasLost(BuildResult built) {
    return !hasMovedOn(built.differences.missingFrom(number).span, built.files.get(number).content);
  }

  boolean isUnchanged(FileContent now) {
    return isTouched
        || (equalsOriginal && withdrawalsSinceOriginal().isEmpty())
        || (parts.size() == 1
            && now.matches(parts.get(0).sighting.version.content)
            && !history.isShaken(parts.get(0).sighting));
  }

  FileVersion versionOf(BuildResult built, boolean isListed) {
    FileFindings found = built.files.get(number);
    long oldest =
        Stream.concat(parts.stream(), original.stream())
            .map(part -> part.sighting)
            .filter(earlier -> earlier.span().overlaps(found.content.span))
            .mapToLong(earlier -> earlier.version.oldest)
            .reduce(built.differences.oldest.getOrDefault(number, timestamp), Math::min);

    FileVersion version =
        new FileVersion(history.file, found.isPartlyTaken ? window : TimeWindow.ALL, oldest);
    version.isUnchanged = isUnchanged(found.content);
    version.content = found.content;
    version.number = isListed && isExact ? Integer.valueOf(number) : null;
    return version;
  }
}

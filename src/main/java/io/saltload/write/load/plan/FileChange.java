package io.saltload.write.load.plan;

import static java.util.Objects.requireNonNull;

import io.saltload.build.BuildResult;
import io.saltload.build.FileFindings;
import io.saltload.build.changes.Comparison;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.RowScope;
import io.saltload.ledger.FileContent;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.FileVersion;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

  private final TimeWindow window;
  private final EarlierLists lists;

  /** Whether it has turned out to hold what it did, under another date. */
  private boolean isTouched;

  private FileIndex.@Nullable Sighting original;
  private boolean equalsOriginal;

  /**
   * Whether its list will have the very write of each record, which is lost where one is passed
   * over without an earlier list.
   */
  private boolean isExact = true;

  FileChange(
      int number,
      FileHistory history,
      TimeWindow window,
      List<FileHistory.Part> parts,
      EarlierLists lists) {
    this.number = number;
    this.history = history;
    this.window = window;
    this.parts = parts;
    this.lists = lists;
  }

  void addTo(Comparison comparison) throws IOException {
    for (FileHistory.Part part : parts) {
      add(comparison, part.sighting, part.window, isAsThen(part), part.sighting.span());
    }
    if (original != null) {
      add(comparison, original, original.version.taken, equalsOriginal, null);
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
    for (FileHistory.Part blind : isTouched ? List.<FileHistory.Part>of() : blindParts()) {
      if (now.matches(lists.contentOf(blind.sighting))
          && parts.stream()
              .allMatch(
                  part ->
                      part.sighting.version.hasStampOf(blind.sighting.version)
                          || part.sighting.version.fits(history.file))) {
        isTouched = true;
        return true;
      }
    }
    return false;
  }

  /**
   * A file that starts as one of its name once did is held against that name's latest alone, so
   * that it loads when it is put back.
   */
  boolean mayBeCopy(FileContent now) {
    return now.records > 0
        && !isTouched
        && history.sightings.stream()
            .filter(FileIndex.Sighting::counts)
            .noneMatch(
                sighting ->
                    sighting.version.content != null
                        && sighting.version.content.head == now.head
                        && !parts.isEmpty());
  }

  /**
   * Takes an earlier file with the same records, or else the latest that this one may have grown
   * from. Returns whether that changes the build.
   */
  boolean takeForCopyOf(List<FileIndex.Sighting> sameHead, FileContent now) throws IOException {
    original =
        sameHead.stream()
            .filter(other -> now.matches(other.version.content))
            .findFirst()
            .or(
                () ->
                    sameHead.stream()
                        .filter(
                            other -> requireNonNull(other.version.content).records < now.records)
                        .findFirst())
            .orElse(null);
    equalsOriginal =
        original != null && now.matches(original.version.content) && !history.isShaken(original);
    return equalsOriginal || (original != null && lists.of(original).isPresent());
  }

  /**
   * Returns the load since which the file has changed in a way that cannot be told, if there is
   * one.
   */
  Optional<WriteRecord> untoldSince(FileContent now, History writes) throws IOException {
    for (FileHistory.Part blind : blindParts()) {
      if (!hasMovedOn(blind.sighting.span().intersect(blind.window), now)) {
        return Optional.of(blind.sighting.write);
      }
    }
    // Under a new name, to load it all is wrong only if that would revert something.
    boolean isBlindCopy = original != null && !equalsOriginal && lists.of(original).isEmpty();
    return Optional.ofNullable(isBlindCopy ? original : null)
        .filter(copied -> isCorrected(copied, writes))
        .map(copied -> copied.write);
  }

  private static boolean isCorrected(FileIndex.Sighting earlier, History writes) {
    return writes
        .correctionsAfter(earlier.version.oldest, RowScope.of(earlier.span()))
        .findAny()
        .isPresent();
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
        || equalsOriginal
        || (parts.size() == 1
            && now.matches(parts.get(0).sighting.version.content)
            && !history.isShaken(parts.get(0).sighting));
  }

  FileVersion versionOf(FileFindings found, long timestamp, boolean isListed) {
    long oldest =
        Stream.concat(parts.stream().map(part -> part.sighting), Stream.ofNullable(original))
            .filter(earlier -> earlier.span().overlaps(found.content.span))
            .mapToLong(earlier -> earlier.version.oldest)
            .min()
            .orElse(timestamp);
    FileVersion version =
        new FileVersion(history.file, found.isPartlyTaken ? window : TimeWindow.ALL, oldest);
    version.content = isListed ? found.content : null;
    version.number = isListed && isExact ? Integer.valueOf(number) : null;
    return version;
  }
}

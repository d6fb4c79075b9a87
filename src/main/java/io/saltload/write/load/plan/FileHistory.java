package io.saltload.write.load.plan;

import static java.util.stream.Collectors.toList;

import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.History;
import io.saltload.ledger.Ledger;
import io.saltload.ledger.WriteRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** What a table's writes have taken of one path. */
final class FileHistory {
  /** Some times, and the last write that took the file's records of those times. */
  static final class Part {
    final FileIndex.Sighting sighting;
    final TimeWindow window;

    private Part(FileIndex.Sighting sighting, TimeWindow window) {
      this.sighting = sighting;
      this.window = window;
    }
  }

  final SourceFile file;

  /** The latest first. */
  final List<FileIndex.Sighting> sightings;

  final History writes;
  private final Collection<WriteRecord> undos;

  private FileHistory(
      SourceFile file,
      List<FileIndex.Sighting> sightings,
      History history,
      Collection<WriteRecord> undos) {
    this.file = file;
    this.sightings = sightings;
    writes = history;
    this.undos = undos;
  }

  static List<FileHistory> of(List<SourceFile> files, Ledger ledger, History history)
      throws IOException {
    List<List<FileIndex.Sighting>> sightings =
        ledger.files().sightingsOf(files.stream().map(file -> file.uri).collect(toList()), history);
    Collection<WriteRecord> undos = history.undos().values();
    return IntStream.range(0, files.size())
        .mapToObj(i -> new FileHistory(files.get(i), sightings.get(i), history, undos))
        .collect(toList());
  }

  /**
   * Cuts a window into the parts that finished writes before a timestamp have taken. Times that
   * none took are left out.
   */
  List<Part> partsOf(TimeWindow window, long before) {
    return partsOf(sightings, window, before);
  }

  static List<Part> partsOf(List<FileIndex.Sighting> sightings, TimeWindow window, long before) {
    List<Part> parts = new ArrayList<>();
    List<TimeWindow> left = List.of(window);
    for (int i = 0; i < sightings.size() && !left.isEmpty(); i++) {
      FileIndex.Sighting sighting = sightings.get(i);
      TimeWindow taken = sighting.version.taken;
      if (sighting.counts() && sighting.write.timestamp < before) {
        List<TimeWindow> rest = new ArrayList<>();
        for (TimeWindow open : left) {
          if (open.overlaps(taken)) {
            parts.add(new Part(sighting, open.intersect(taken)));
            rest.addAll(
                List.of(
                    new TimeWindow(open.from(), taken.from()),
                    new TimeWindow(taken.to(), open.to())));
          } else {
            rest.add(open);
          }
        }
        rest.removeIf(TimeWindow::isEmpty);
        left = rest;
      }
    }
    return parts;
  }

  /** Returns whether all that the file has in a window has been taken from it as it is now. */
  boolean isLoaded(TimeWindow window) {
    List<Part> parts = partsOf(window, Long.MAX_VALUE);
    return parts.stream().mapToLong(part -> part.window.to() - part.window.from()).sum()
            == window.to() - window.from()
        && parts.stream()
            .allMatch(part -> part.sighting.version.fits(file) && !isShaken(part.sighting));
  }

  /**
   * Returns whether a write may have passed over records as known, whose own load has been undone
   * since.
   */
  boolean isShaken(FileIndex.Sighting sighting) {
    return sighting.version.oldest < sighting.write.timestamp
        && undos.stream()
            .anyMatch(
                undo ->
                    undo.timestamp > sighting.write.timestamp
                        && undo.undoes >= sighting.version.oldest
                        && undo.undoes < sighting.write.timestamp
                        && writes
                            .at(undo.undoes)
                            .filter(
                                target ->
                                    target.span != null && target.span.overlaps(sighting.span()))
                            .isPresent());
  }
}

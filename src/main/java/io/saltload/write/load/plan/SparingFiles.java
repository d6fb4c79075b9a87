package io.saltload.write.load.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.saltload.build.changes.Comparison;
import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.ledger.FileContent;
import io.saltload.ledger.FileIndex;
import io.saltload.ledger.History;
import io.saltload.ledger.WriteRecord;
import io.saltload.proof.receipt.RowFiles;
import io.saltload.write.TableWork;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The files outside a load that may have a record which one of its own has dropped. */
final class SparingFiles {
  /** Takes some times of one file in a load's list. */
  private interface Keeper {
    void keep(long load, RowFiles list, int file, TimeWindow window);
  }

  private final TableWork table;
  private final LoadOptions options;
  private final long timestamp;
  private final History history;
  private final List<FileChange> own;
  private final EarlierLists lists;

  /** Listed only once a withdrawal asks for them. */
  private @Nullable List<FileHistory> ofInput;

  SparingFiles(
      TableWork table,
      LoadOptions options,
      long timestamp,
      History history,
      List<FileChange> own,
      EarlierLists lists) {
    this.table = table;
    this.options = options;
    this.timestamp = timestamp;
    this.history = history;
    this.own = own;
    this.lists = lists;
  }

  /** Spares their records of some times from withdrawal. */
  void keepTheirRecords(Comparison comparison, TimeWindow times) throws IOException {
    keep(ofInput(), times, comparison::keep);
    keep(repeaters(times), times, comparison::keepRepeated);
  }

  private void keep(List<FileHistory> files, TimeWindow times, Keeper keeper) throws IOException {
    for (FileHistory file : files) {
      for (FileHistory.Part part : partsAmong(times, file)) {
        FileIndex.Sighting taken = part.sighting;
        lists
            .of(taken)
            .ifPresent(
                list ->
                    keeper.keep(
                        taken.write.timestamp,
                        list,
                        requireNonNull(taken.version.number),
                        part.window));
      }
    }
  }

  /** Returns a file of the input that may have records of some times, and has no list to tell. */
  Optional<SourceFile> firstUnlisted(TimeWindow times) throws IOException {
    for (FileHistory other : ofInput()) {
      for (FileHistory.Part part : partsAmong(times, other)) {
        if (lists.of(part.sighting).isEmpty()) {
          return Optional.of(other.file);
        }
      }
    }
    return Optional.empty();
  }

  /** Under a template, a record of any time may have the same key. */
  private TimeWindow reachOf(TimeWindow times) {
    return table.layout.keys().template().isPresent() ? TimeWindow.ALL : times;
  }

  private List<FileHistory.Part> partsAmong(TimeWindow times, FileHistory other) {
    return other.partsOf(reachOf(times), timestamp).stream()
        .filter(part -> part.sighting.span().overlaps(part.window))
        .collect(toList());
  }

  private List<FileHistory> ofInput() throws IOException {
    if (ofInput == null) {
      Set<Path> taken = own.stream().map(file -> file.history.file.path()).collect(toSet());
      List<String> inputs = Objects.requireNonNullElse(options.inputsAtAnyTime, options.inputs);
      ofInput =
          FileHistory.of(
              new InputFiles(table.cluster.conf(), inputs)
                  .files().stream().filter(file -> !taken.contains(file.path())).collect(toList()),
              table.ledger,
              history);
    }
    return ofInput;
  }

  /**
   * Returns the files outside the input, of other feeds or gone by now, whose records have been
   * passed over since the withdrawing files came. Had those been written, their rows would stay.
   */
  private List<FileHistory> repeaters(TimeWindow times) throws IOException {
    List<FileHistory> input =
        Stream.concat(own.stream().map(file -> file.history), ofInput().stream()).collect(toList());
    List<FileIndex.Sighting> withdrawing =
        own.stream()
            .filter(file -> file.withdraws)
            .flatMap(file -> file.history.sightings.stream())
            .collect(toList());
    long since =
        withdrawing.stream().mapToLong(sighting -> sighting.write.timestamp).min().orElseThrow();
    Set<Path> seen = new HashSet<>();
    input.forEach(file -> seen.add(file.file.path()));
    List<SourceFile> found = new ArrayList<>();
    for (WriteRecord load : history.writes) {
      if (load.timestamp > since
          && load.timestamp < timestamp
          && load.stands()
          && !load.cleaned
          && load.counts.known > 0
          && load.recordTimes().overlaps(reachOf(times))) {
        table.ledger.fileLists().of(load).stream()
            .filter(file -> seen.add(file.path()))
            .forEach(found::add);
      }
    }
    // Copies of the input's files, and the earlier or passing names of the withdrawing ones, spare
    // nothing.
    Set<Long> sums =
        input.stream()
            .flatMap(file -> file.sightings.stream())
            .flatMap(sighting -> Stream.ofNullable(sighting.version.content))
            .map(content -> content.sum)
            .collect(toSet());
    Map<Long, Long> firstWithHead = new HashMap<>();
    for (FileIndex.Sighting sighting : withdrawing) {
      FileContent content = sighting.version.content;
      if (content != null) {
        firstWithHead.merge(content.head, sighting.write.timestamp, Math::min);
      }
    }
    List<FileHistory> repeaters = new ArrayList<>();
    for (FileHistory file : FileHistory.of(found, table.ledger, history)) {
      FileIndex.Sighting last =
          file.sightings.stream().filter(FileIndex.Sighting::counts).findFirst().orElse(null);
      FileContent content = last == null ? null : last.version.content;
      if (last == null || content == null || sums.contains(content.sum)) {
        continue;
      }
      Long startedAlike = firstWithHead.get(content.head);
      if (startedAlike == null
          || (last.write.timestamp > startedAlike && exists(file.file.path()))) {
        repeaters.add(file);
      }
    }
    return repeaters;
  }

  private boolean exists(Path path) throws IOException {
    return path.getFileSystem(table.cluster.conf()).exists(path);
  }
}

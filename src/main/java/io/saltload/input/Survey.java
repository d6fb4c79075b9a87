package io.saltload.input;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Futures;
import io.saltload.key.ByteText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What the tops of a load's files show: each one's preamble, and a sample of the records. */
public final class Survey {
  private static final int THREADS = 16;
  private static final int SAMPLED_FILES = 20;
  private static final int SAMPLED_RECORDS = 1000;
  private static final int SAMPLED_BYTES = 4 << 20;

  /** A guess, which sizes tasks and chunks but decides nothing about rows. */
  private static final int COMPRESSION_RATIO = 8;

  public final SourceOpener opener;
  private final InputOptions options;
  private final Map<SourceFile, Preamble> preambles = new LinkedHashMap<>();
  private final Map<String, String> times = new LinkedHashMap<>();
  private final Set<String> jsonNames = new LinkedHashSet<>();
  private boolean hasRecords;
  private @Nullable String paddedValue;

  public Survey(Configuration conf, InputOptions options, List<SourceFile> files)
      throws IOException {
    this.options = options;
    opener = new SourceOpener(conf, options);
    findHeaders(files);
    List<SourceFile> withText = files();
    int stride = Math.max(1, withText.size() / SAMPLED_FILES);
    for (int i = 0; i < withText.size(); i++) {
      if (i % stride == 0 || !hasRecords) {
        sample(withText.get(i));
      }
    }
  }

  private void findHeaders(List<SourceFile> files) throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    Map<Dialect, Dialect> shared = new ConcurrentHashMap<>();
    try {
      List<Future<Optional<Preamble>>> found = new ArrayList<>();
      for (SourceFile file : files) {
        found.add(
            threads.submit(
                () ->
                    Optional.ofNullable(HeaderFinder.find(opener, options, file))
                        .map(
                            own ->
                                new Preamble(
                                    shared.computeIfAbsent(own.dialect, first -> first),
                                    own.bytes,
                                    own.lines,
                                    own.titles))));
      }
      for (int i = 0; i < files.size(); i++) {
        SourceFile file = files.get(i);
        Futures.get(found.get(i)).ifPresent(preamble -> preambles.put(file, preamble));
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private void sample(SourceFile file) throws IOException {
    Preamble preamble = preamble(file);
    read(
        file,
        Piece.whole(file, preamble),
        SAMPLED_RECORDS,
        (reader, fields) -> {
          if (preamble.dialect.json && jsonNames.size() < Limits.COLUMNS) {
            jsonNames.addAll(fields.names());
          }
          String place = file.shownPath() + ":" + (preamble.lines + reader.linesBefore() + 1);
          String time = timeOf(fields);
          if (time != null && time.length() <= TimeReader.LONGEST_TIME) {
            times.putIfAbsent(time, place);
          }
          for (int i = 0;
              i < fields.count() && paddedValue == null && !preamble.dialect.json;
              i++) {
            if (fields.length(i) > 0 && fields.bytes()[fields.starts()[i]] == ' ') {
              paddedValue = ByteText.quote(fields.text(i)) + " at " + place;
            }
          }
        });
  }

  /**
   * Returns times from about this many places in the input. A compressed file shows only its first.
   */
  public List<String> timesThroughout(int places) throws IOException {
    List<String> found = new ArrayList<>();
    long step =
        Math.max(1, preambles.keySet().stream().mapToLong(file -> file.length).sum() / places);
    long offset = 0;
    for (SourceFile file : files()) {
      Preamble preamble = preamble(file);
      for (; offset < file.length; offset += step) {
        boolean inside = opener.isSplittable(file) && offset > preamble.bytes;
        read(
            file,
            inside
                ? new Piece(0, file, 0, offset, file.length, false)
                : Piece.whole(file, preamble),
            2,
            (reader, fields) -> Optional.ofNullable(timeOf(fields)).ifPresent(found::add));
      }
      offset -= file.length;
    }
    return found;
  }

  private @Nullable String timeOf(Fields fields) {
    int[] columns = Names.findAll(fields.names(), options.timeColumns);
    return columns == null ? null : fields.joined(columns);
  }

  private void read(
      SourceFile file, Piece piece, int records, BiConsumer<PieceReader, Fields> visitor)
      throws IOException {
    Preamble preamble = preamble(file);
    long line = preamble.lines + 1;
    try (PieceReader reader = new PieceReader(opener, options, preamble.dialect, piece)) {
      try {
        for (int i = 0;
            i < records && reader.offset() < piece.start + SAMPLED_BYTES && reader.next();
            i++) {
          hasRecords = true;
          if (!reader.isRejected()) {
            visitor.accept(reader, reader.parsed());
          }
        }
        hasRecords |= reader.offset() >= piece.start + SAMPLED_BYTES;
      } finally {
        line += reader.linesBefore();
      }
    } catch (Damage damage) {
      // Elsewhere the read may have begun inside quotes; the build will tell.
      if (piece.first) {
        throw damage.at(file, line);
      }
    }
  }

  /** Follows a file's records from its start to an offset, and names the line of any damage. */
  public void requireUndamaged(SourceFile file, long end) throws IOException {
    Preamble preamble = preamble(file);
    try (PieceReader reader =
        new PieceReader(
            opener, options, preamble.dialect, new Piece(0, file, 0, preamble.bytes, end, true))) {
      try {
        reader.skipRest();
      } catch (Damage damage) {
        throw damage.at(file, preamble.lines + reader.linesBefore() + 1);
      }
    }
  }

  /** Returns the files that hold more than blank lines, ordered by path. */
  public List<SourceFile> files() {
    return List.copyOf(preambles.keySet());
  }

  public Preamble preamble(SourceFile file) {
    return requireNonNull(preambles.get(file));
  }

  public List<Dialect> dialects() {
    return preambles.values().stream()
        .map(preamble -> preamble.dialect)
        .distinct()
        .collect(toList());
  }

  /** Returns the sampled times, each with its file and line. */
  public Map<String, String> times() {
    return times;
  }

  /** Returns the names in the sampled JSON records. */
  public List<String> jsonNames() {
    return List.copyOf(jsonNames);
  }

  /**
   * Returns a sampled value that starts with a space, as after a comma and a space, with its place.
   */
  public Optional<String> paddedValue() {
    return Optional.ofNullable(paddedValue);
  }

  public boolean hasRecords() {
    return hasRecords;
  }

  /** Returns about how many bytes of text a file holds. */
  public long textBytes(SourceFile file) {
    return file.length * (opener.isCompressed(file) ? COMPRESSION_RATIO : 1);
  }

  public long textBytes() {
    return preambles.keySet().stream().mapToLong(this::textBytes).sum();
  }
}

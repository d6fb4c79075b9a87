package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.saltload.input.record.Input;
import io.saltload.input.record.InputOptions;
import io.saltload.input.source.Backslashes;
import io.saltload.input.source.SliceReader;
import io.saltload.internal.Printable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of a map task that load, but may have been meant otherwise than they were read. */
final class Doubts {
  private static final class Doubt {
    final int slice;
    final long linesBefore;
    final String text;

    Doubt(SliceReader reader, String text) {
      slice = reader.slice().index;
      linesBefore = reader.linesBefore();
      this.text = text;
    }
  }

  /** By slice: the first that only an option can settle. */
  private final SortedMap<Integer, Doubt> certain = new TreeMap<>();

  /** By slice: the first with backslashes that another record of the file may show to be plain. */
  private final SortedMap<Integer, Doubt> ofBackslashes = new TreeMap<>();

  private final Set<Integer> plainSlices = new HashSet<>();

  void note(SliceReader reader, @Nullable String ofId) {
    if (!certain.isEmpty() && certain.containsKey(reader.slice().index)) {
      return;
    }
    Backslashes backslashes = reader.backslashes();
    if (backslashes == Backslashes.ESCAPES) {
      certain.put(reader.slice().index, ofBackslashes(reader));
    } else if (ofId != null) {
      certain.put(reader.slice().index, new Doubt(reader, ofId));
    } else if (backslashes == Backslashes.PLAIN) {
      plainSlices.add(reader.slice().index);
    } else if (backslashes == Backslashes.DOUBTFUL) {
      ofBackslashes.computeIfAbsent(reader.slice().index, unused -> ofBackslashes(reader));
    }
  }

  private static Doubt ofBackslashes(SliceReader reader) {
    String record = new String(reader.raw(), UTF_8);
    return new Doubt(
        reader,
        "the backslashes in "
            + Printable.quote(record)
            + " look like escapes. "
            + InputOptions.BACKSLASH_HINT
            + (record.matches("(?s).*\".*\\\\N.*|.*\\\\N.*\".*")
                ? ", with --quotes on if quotes enclose its fields"
                : "")
            + ". If not, pass --dialect plain");
  }

  /** Returns each input's first doubt that is still open, with its line. */
  static Map<Input, String> in(InputPlan plan) {
    Set<Input> plain =
        plan.reports.stream()
            .flatMap(report -> report.doubts.plainSlices.stream())
            .map(slice -> plan.slices.get(slice).input)
            .collect(toSet());
    Map<Input, String> found = new LinkedHashMap<>();
    Stream.concat(
            plan.reports.stream().flatMap(report -> report.doubts.certain.values().stream()),
            plan.reports.stream()
                .flatMap(report -> report.doubts.ofBackslashes.values().stream())
                .filter(doubt -> !plain.contains(plan.slices.get(doubt.slice).input)))
        .forEach(
            doubt ->
                found.putIfAbsent(
                    plan.slices.get(doubt.slice).input,
                    "At " + plan.place(doubt.slice, doubt.linesBefore) + ", " + doubt.text));
    return found;
  }
}

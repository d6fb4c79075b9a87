package io.saltload.cli.report;

import static java.util.stream.Collectors.joining;

import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.ledger.Counts;
import io.saltload.proof.Hidden;
import io.saltload.proof.Verdict;
import io.saltload.write.Outcome;
import io.saltload.write.backfill.BackfillResult;
import io.saltload.write.load.Creation;
import io.saltload.write.load.LoadResult;
import io.saltload.write.upkeep.Verification;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Results as text for a person. */
public final class TextResults {
  static final List<String> WINDOW_HEADER = List.of("FROM", "STATUS", "LOADED", "REJECTED", "LOAD");
  private static final int BAR_WIDTH = 40;

  private TextResults() {}

  public static String load(LoadResult load) {
    StringBuilder text = new StringBuilder(regions(load));
    if (load.figures.counts.read > 0) {
      text.append(counts(load.figures.counts));
    }
    if (load.figures.counts.rejected > 0) {
      text.append(
          line(
              "Rejected: "
                  + load.figures.counts.rejectReasons.entrySet().stream()
                      .map(reason -> number(reason.getValue()) + " " + reason.getKey())
                      .collect(joining(", "))));
      load.figures.firstRejects.forEach(reject -> text.append(line("  " + reject)));
    }
    if (load.figures.rejects != null) {
      text.append(
          line(
              "The rejected records are in "
                  + load.figures.rejects
                  + "; mend them there and load that folder with the same options"));
    }
    if (!load.figures.sampleKeys.isEmpty()) {
      text.append(line("Sample keys: " + String.join("  ", load.figures.sampleKeys)));
    }
    if (load.filesSkipped > 0) {
      text.append(
          line(
              "Passed over "
                  + number(load.filesSkipped)
                  + " of "
                  + number((long) load.figures.files + load.filesSkipped)
                  + " file(s)"));
    }
    if (load.figures.overwritten != null && load.figures.overwritten > 0) {
      text.append(
          line(
              number(load.figures.overwritten)
                  + " row(s) "
                  + (load.figures.loadId == null ? "would be" : "were")
                  + " overwritten with other values"));
    }
    text.append(saved(load.figures.saved));
    if (load.figures.removed != null) {
      text.append(
          line(
              number(load.figures.removed)
                  + " row(s) "
                  + (load.figures.loadId == null ? "would be" : "were")
                  + " removed from the window"));
    }
    return text + (load.failure == null ? line(headline(load)) : "");
  }

  static String saved(@Nullable String folder) {
    return folder == null
        ? ""
        : line(
            "The earlier cells are saved for an undo in " + folder + ", until clean removes them");
  }

  static String headline(LoadResult load) {
    String rows =
        number(load.verified ? load.figures.visibleRows : load.figures.counts.loaded) + " rows";
    switch (load.status) {
      case LOADED:
        return "Loaded and verified "
            + rows
            + " in "
            + load.table
            + " (load "
            + load.figures.loadId
            + (load.figures.proof == Verdict.Method.FILES ? ", proved by its files" : "")
            + ")"
            + hidden(load.figures.hidden);
      case ALREADY_LOADED:
        return "Already loaded: "
            + rows
            + " in "
            + load.table
            + " (load "
            + load.figures.loadId
            + ")"
            + hidden(load.figures.hidden);
      case DRY_RUN:
        return "Dry run: " + rows + " would load into " + load.table + "; nothing was changed";
      case EMPTY:
        return "Nothing to load into " + load.table;
      default:
        return "The load into " + load.table + " failed";
    }
  }

  public static String verify(Verification result) {
    return regions(result) + (result.failure == null ? line(headline(result)) : "");
  }

  static String headline(Verification result) {
    if (result.failure != null) {
      return "Verification of " + result.table + " failed";
    }
    return result.loadId == null
        ? number(result.spread.rows())
            + " rows in "
            + result.table
            + ", "
            + number(result.figures.misplaced)
            + " misplaced"
        : "Verified "
            + number(result.spread.rows())
            + " rows of load "
            + result.loadId
            + " in "
            + result.table
            + hidden(result.figures.hidden);
  }

  private static String hidden(Hidden hidden) {
    return (hidden.rows == 0 ? "" : "; later writes hide " + number(hidden.rows) + " more row(s)")
        + (hidden.superseded == 0
            ? ""
            : "; later writes superseded " + number(hidden.superseded) + " cell(s)")
        + (hidden.expired == 0 ? "" : "; " + number(hidden.expired) + " cell(s) have expired");
  }

  public static String backfill(BackfillResult backfill) {
    Grid grid = new Grid(WINDOW_HEADER);
    backfill.windows.forEach(window -> grid.add(window(window)));
    return grid
        + counts(backfill.counts)
        + (backfill.removed == null
            ? ""
            : line(
                number(backfill.removed)
                    + " row(s) "
                    + (backfill.dryRun ? "would be" : "were")
                    + " removed from the range"))
        + line(headline(backfill));
  }

  static List<String> window(BackfillResult.Window window) {
    LoadResult load = window.result;
    return List.of(
        Instant.ofEpochMilli(window.span.from()).toString(),
        load.status.word,
        load.failure == null ? number(load.figures.counts.loaded) : "",
        number(load.figures.counts.rejected),
        Objects.toString(load.figures.loadId, ""));
  }

  static String headline(BackfillResult backfill) {
    Map<String, Long> statuses =
        backfill.windows.stream()
            .collect(
                Collectors.groupingBy(
                    window -> window.result.status.word, TreeMap::new, Collectors.counting()));
    return backfill.windows.size()
        + " windows of "
        + backfill.table
        + ": "
        + statuses.entrySet().stream()
            .map(status -> status.getValue() + " " + status.getKey())
            .collect(joining(", "))
        + hidden(backfill.hidden);
  }

  public static String create(Creation creation) {
    Grid grid = new Grid(List.of("REGION", "SALTS", "SHARE", ""));
    double[] salts = creation.splits.salts(creation.keys.buckets());
    double most = Arrays.stream(salts).max().orElseThrow();
    for (int i = 0; i < salts.length; i++) {
      KeyRange range = creation.splits.range(i);
      grid.add(
          List.of(
              range(ByteText.print(range.start()), ByteText.print(range.end())),
              String.format(Locale.ROOT, "%.1f", salts[i]).replace(".0", ""),
              String.format(Locale.ROOT, "%.1f%%", 100 * salts[i] / creation.keys.buckets()),
              salts[i] == 0 ? "stays empty" : bar(salts[i] / most)));
    }
    String verb =
        Map.of("created", "Created", "exists", "Already there:")
            .getOrDefault(creation.status.word, "Dry run of");
    return grid
        + line(
            verb + " " + creation.table + ", with " + salts.length + " regions, " + creation.keys);
  }

  public static String locate(byte[] key, Regions regions) {
    int region = regions.plan().regionOf(key);
    KeyRange range = regions.plan().range(region);
    return line(
        ByteText.print(key)
            + " is in region "
            + range(ByteText.print(range.start()), ByteText.print(range.end()))
            + " on "
            + regions.server(region));
  }

  private static String regions(Outcome outcome) {
    if (outcome.spread.regions.isEmpty()) {
      return "";
    }
    long most =
        Math.max(
            1, outcome.spread.regions.stream().mapToLong(region -> region.rows).max().orElse(0));
    Grid grid = new Grid(List.of("REGION", "ROWS", ""));
    outcome.spread.regions.forEach(
        region ->
            grid.add(
                List.of(
                    range(region.start, region.end),
                    number(region.rows),
                    bar(region.rows / (double) most))));
    return grid
        + String.format(
            Locale.ROOT, "Skew %.2f (the fullest region over the mean)%n", outcome.spread.skew());
  }

  private static String counts(Counts counts) {
    return String.format(
        Locale.ROOT,
        "%,d read = %,d good + %,d duplicates + %,d rejected + %,d outside the window%n",
        counts.read,
        counts.loaded,
        counts.duplicates,
        counts.rejected,
        counts.outsideWindow);
  }

  static String range(String start, String end) {
    return "[" + start + ", " + end + ")";
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static String bar(double share) {
    return "█".repeat((int) Math.ceil(share * BAR_WIDTH));
  }

  /** Quotes a word, if a shell would not leave it as it is. */
  public static String forShell(String word) {
    return word.matches("[\\w.:=,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  static String line(String text) {
    return Printable.tame(text) + "\n";
  }
}

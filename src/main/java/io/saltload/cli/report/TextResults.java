package io.saltload.cli.report;

import static java.util.stream.Collectors.joining;

import io.saltload.internal.Printable;
import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.ledger.Counts;
import io.saltload.proof.Hidden;
import io.saltload.proof.RegionRows;
import io.saltload.proof.Verdict;
import io.saltload.write.Outcome;
import io.saltload.write.backfill.BackfillResult;
import io.saltload.write.load.Creation;
import io.saltload.write.load.LoadFigures;
import io.saltload.write.load.LoadResult;
import io.saltload.write.upkeep.Verification;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Results as text for a person. */
public final class TextResults {
  static final List<String> WINDOW_HEADER = List.of("FROM", "STATUS", "LOADED", "REJECTED", "LOAD");
  private static final int BAR_WIDTH = 40;

  private TextResults() {}

  public static String load(LoadResult load) {
    LoadFigures figures = load.figures;
    StringBuilder text = new StringBuilder(regions(load));
    if (figures.counts.read > 0) {
      text.append(counts(figures.counts));
    }
    if (figures.counts.rejected > 0) {
      text.append(line("Rejected: %s", listed(figures.counts.rejectReasons)));
      figures.firstRejects.forEach(reject -> text.append(line("  %s", reject)));
    }
    if (figures.rejects != null) {
      text.append(
          line(
              "The rejected records are in %s; mend them there and load that folder with the same"
                  + " options",
              figures.rejects));
    }
    if (!figures.sampleKeys.isEmpty()) {
      text.append(line("Sample keys: %s", String.join("  ", figures.sampleKeys)));
    }
    figures.samples.forEach(
        record ->
            text.append(
                line(
                    "  %s  is %s, %s",
                    record.key, record.at, Printable.quote(record.values.toString()))));
    if (figures.storeFiles != null) {
      text.append(
          line(
              "The fullest region has %d store file(s) in a family%s",
              figures.storeFiles,
              figures.locality == null
                  ? ""
                  : format(
                      "; %.0f%% of the new files lie on their regions' hosts",
                      100 * figures.locality)));
    }
    if (load.filesSkipped > 0) {
      long listed = (long) load.files + load.filesSkipped + figures.filesHeld.size();
      text.append(
          line("Passed over %,d of %,d file(s), as loaded or too new", load.filesSkipped, listed));
    }
    text.append(held(figures.filesHeld));
    String were = figures.loadId == null ? "would be" : "were";
    if (figures.overwritten != null && figures.overwritten > 0) {
      text.append(line("%,d row(s) %s overwritten with other values", figures.overwritten, were));
    }
    text.append(saved(figures.saved));
    if (figures.removed != null) {
      text.append(
          line(
              "%,d row(s) %s %s",
              figures.removed, were, figures.withdraws ? "withdrawn" : "removed from the window"));
    }
    return text + (load.failure == null ? line("%s", headline(load)) : "");
  }

  private static String held(Map<String, String> reasons) {
    // The error gives the first reason.
    return reasons.size() < 2
        ? ""
        : reasons.entrySet().stream()
            .map(file -> line("Held %s: %s", file.getKey(), file.getValue()))
            .collect(joining());
  }

  /** Returns counts as in "3 loaded, 1 rejected". */
  static String listed(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> number(count.getValue()) + " " + count.getKey())
        .collect(joining(", "));
  }

  static String saved(@Nullable String folder) {
    return folder == null
        ? ""
        : line("The earlier cells are saved for an undo in %s, until clean removes them", folder);
  }

  static String headline(LoadResult load) {
    LoadFigures figures = load.figures;
    long rows = load.verified ? figures.visibleRows : figures.counts.loaded;
    switch (load.status) {
      case LOADED:
        String proof = figures.proof == Verdict.Method.FILES ? ", proved by its files" : "";
        return format(
            "Loaded and verified %,d rows in %s (load %s%s)%s",
            rows, load.table, figures.loadId, proof, hidden(figures.hidden));
      case ALREADY_LOADED:
        return format(
            "Already loaded: %,d rows in %s (load %s)%s",
            rows, load.table, figures.loadId, hidden(figures.hidden));
      case BUILT:
        return format(
            "Built %,d rows for %s in %s, for completebulkload", rows, load.table, figures.hfiles);
      case DRY_RUN:
        return format(
            "Dry run: %,d rows would load into %s; nothing was changed", rows, load.table);
      case EMPTY:
        return "Nothing to load into " + load.table;
      default:
        return "The load into " + load.table + " failed";
    }
  }

  public static String verify(Verification result) {
    return regions(result) + (result.failure == null ? line("%s", headline(result)) : "");
  }

  static String headline(Verification result) {
    if (result.failure != null) {
      return "Verification of " + result.table + " failed";
    }
    long rows = result.spread.rows();
    return result.loadId == null
        ? format("%,d rows in %s, %,d misplaced", rows, result.table, result.figures.misplaced)
        : format(
            "Verified %,d rows of load %s in %s%s",
            rows, result.loadId, result.table, hidden(result.figures.hidden));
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
    String were = backfill.dryRun ? "would be" : "were";
    String removed =
        backfill.removed == null
            ? ""
            : line("%,d row(s) %s removed from the range", backfill.removed, were);
    return grid
        + counts(backfill.counts)
        + held(backfill.filesHeld)
        + removed
        + line("%s", headline(backfill));
  }

  static List<String> window(BackfillResult.Window window) {
    LoadResult load = window.result;
    return List.of(
        Instant.ofEpochMilli(window.span.from()).toString(),
        load.status.word,
        load.failure == null || !load.figures.filesHeld.isEmpty()
            ? number(load.figures.counts.loaded)
            : "",
        number(load.figures.counts.rejected),
        Objects.toString(load.figures.loadId, ""));
  }

  static String headline(BackfillResult backfill) {
    Map<String, Integer> statuses = new TreeMap<>();
    backfill.windows.forEach(window -> statuses.merge(window.result.status.word, 1, Integer::sum));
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
    double[] salts = creation.salts;
    double most = Arrays.stream(salts).max().orElseThrow();
    for (int i = 0; i < salts.length; i++) {
      grid.add(
          List.of(
              range(creation.splits.range(i)),
              format("%.1f", salts[i]).replace(".0", ""),
              format("%.1f%%", 100 * creation.shareOf(i)),
              most == 0 ? "" : salts[i] == 0 ? "stays empty" : bar(salts[i] / most)));
    }
    String verb =
        Map.of("created", "Created", "exists", "Already there:")
            .getOrDefault(creation.status.word, "Dry run of");
    return grid
        + line("%s %s, with %d regions, %s", verb, creation.table, salts.length, creation.keys);
  }

  public static String locate(byte[] key, Regions regions) {
    int region = regions.plan().regionOf(key);
    String range = range(regions.plan().range(region));
    return line("%s is in region %s on %s", ByteText.print(key), range, regions.server(region));
  }

  private static String regions(Outcome outcome) {
    if (outcome.spread.regions.isEmpty()) {
      return "";
    }
    List<RegionRows> regions = outcome.spread.regions;
    double most = Math.max(1, regions.stream().mapToLong(region -> region.rows).max().orElse(0));
    Grid grid = new Grid(List.of("REGION", "ROWS", ""));
    for (RegionRows region : regions) {
      grid.add(
          List.of(range(region.start, region.end), number(region.rows), bar(region.rows / most)));
    }
    return grid + format("Skew %.2f (the fullest region over the mean)%n", outcome.spread.skew());
  }

  static String counts(Counts counts) {
    return format(
            "%,d read = %,d good + %,d duplicates + %,d rejected + %,d outside the window%n",
            counts.read, counts.loaded, counts.duplicates, counts.rejected, counts.outsideWindow)
        + (counts.known == 0
            ? ""
            : line("%,d of the duplicates had been loaded before", counts.known));
  }

  private static String range(KeyRange range) {
    return range(ByteText.print(range.start()), ByteText.print(range.end()));
  }

  static String range(String start, String end) {
    return "[" + start + ", " + end + ")";
  }

  static String number(long value) {
    return format("%,d", value);
  }

  static String bar(double share) {
    return "█".repeat((int) Math.ceil(share * BAR_WIDTH));
  }

  /** Returns a line that is safe for a terminal. */
  static String line(String format, @Nullable Object... values) {
    return Printable.tame(format(format, values)) + "\n";
  }

  /** Formats numbers alike in every locale. */
  static String format(String format, @Nullable Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}

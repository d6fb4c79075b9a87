package io.saltload.cli.report;

import static io.saltload.cli.report.Charts.escape;
import static io.saltload.cli.report.TextResults.format;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.saltload.ledger.Counts;
import io.saltload.proof.RegionRows;
import io.saltload.write.Outcome;
import io.saltload.write.Status;
import io.saltload.write.backfill.BackfillResult;
import io.saltload.write.load.LoadResult;
import io.saltload.write.upkeep.Verification;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A result as one page that needs no script, font or network. */
public final class HtmlReport {
  private final StringBuilder body = new StringBuilder();
  private final Outcome outcome;
  private final String headline;

  private HtmlReport(Outcome outcome, String headline) {
    this.outcome = outcome;
    this.headline = headline;
    body.append(
        format(
            "<header><span class=\"status%s\">%s</span><h1>%s</h1></header>",
            outcome.failure == null ? "" : " bad", outcome.status.word, escape(headline)));
    if (outcome.failure != null) {
      notice("bad", String.valueOf(outcome.failure.getMessage()));
    }
    outcome.warnings.forEach(warning -> notice("warn", warning));
  }

  public static String of(LoadResult load) {
    HtmlReport page = new HtmlReport(load, TextResults.headline(load));
    Map<String, Long> counts =
        counts(
            load.figures.counts,
            load.failure == null && load.status != Status.DRY_RUN ? "loaded" : "would load");
    if (load.figures.overwritten != null && load.figures.overwritten > 0) {
      counts.put("overwritten", load.figures.overwritten);
    }
    if (load.figures.removed != null) {
      counts.put("removed", load.figures.removed);
    }
    page.tiles(counts);
    page.spread();
    page.rejects(load.figures.counts, load.figures.firstRejects, load.figures.rejects);
    return page.finish();
  }

  public static String of(Verification verification) {
    HtmlReport page = new HtmlReport(verification, TextResults.headline(verification));
    Map<String, Long> counts = new TreeMap<>();
    counts.put("rows", verification.spread.rows());
    counts.put("misplaced", verification.figures.misplaced);
    counts.put("superseded cells", verification.figures.hidden.superseded);
    page.tiles(counts);
    page.spread();
    return page.finish();
  }

  public static String of(BackfillResult backfill) {
    HtmlReport page = new HtmlReport(backfill, TextResults.headline(backfill));
    page.tiles(counts(backfill.counts, "loaded"));
    page.spread();
    page.rejects(backfill.counts, List.of(), null);
    page.section(
        "Windows",
        "wide",
        "<div class=\"scroll\"><table>"
            + row("th", TextResults.WINDOW_HEADER)
            + backfill.windows.stream()
                .map(window -> row("td", TextResults.window(window)))
                .collect(joining())
            + "</table></div>");
    return page.finish();
  }

  private static Map<String, Long> counts(Counts counts, String loaded) {
    Map<String, Long> tiles = new LinkedHashMap<>();
    tiles.put("read", counts.read);
    tiles.put(loaded, counts.loaded);
    tiles.put("duplicates", counts.duplicates);
    tiles.put("rejected", counts.rejected);
    tiles.put("outside the window", counts.outsideWindow);
    return tiles;
  }

  private void notice(String kind, String text) {
    body.append(format("<p class=\"notice %s\">%s</p>", kind, escape(text)));
  }

  private void tiles(Map<String, Long> counts) {
    body.append("<dl>");
    counts.forEach(
        (name, count) -> body.append(format("<div><dt>%s</dt><dd>%,d</dd></div>", name, count)));
    body.append("</dl>");
  }

  private void spread() {
    if (outcome.spread.timeline.bins() > 0) {
      section("Rows over time", "wide", Charts.timeline(outcome.spread.timeline));
    }
    if (outcome.spread.regions.isEmpty()) {
      return;
    }
    Map<String, Long> byRegion = new LinkedHashMap<>();
    Map<String, Long> byServer = new TreeMap<>();
    for (RegionRows region : outcome.spread.regions) {
      byRegion.put(TextResults.range(region.start, region.end), region.rows);
      byServer.merge(
          region.server.isEmpty() ? "no server yet" : region.server, region.rows, Long::sum);
    }
    section(
        format("Rows per region, skew %.2f", outcome.spread.skew()), "tall", countBars(byRegion));
    section("Rows per server", "", countBars(byServer));
  }

  private void rejects(Counts counts, List<String> first, @Nullable String folder) {
    if (counts.rejected > 0) {
      section(
          "Rejects by reason",
          "wide last",
          countBars(counts.rejectReasons)
              + first.stream().map(reject -> "<p>" + escape(reject) + "</p>").collect(joining())
              + (folder == null ? "" : "<p>They are kept in " + escape(folder) + "</p>"));
    }
  }

  private static String countBars(Map<String, Long> counts) {
    return Charts.bars(counts, count -> TextResults.number(count.longValue()));
  }

  private static String row(String tag, List<String> cells) {
    return cells.stream()
        .map(cell -> "<" + tag + ">" + escape(cell) + "</" + tag + ">")
        .collect(joining("", "<tr>", "</tr>"));
  }

  private void section(String title, String classes, String content) {
    body.append(format("<section class=\"%s\"><h2>%s</h2>%s</section>", classes, title, content));
  }

  private String finish() {
    section(
        "Step times",
        "",
        Charts.bars(outcome.seconds, seconds -> format("%.1f s", seconds.doubleValue())));
    try (InputStream style = requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
      return "<!doctype html>\n"
          + "<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\""
          + " content=\"width=device-width,initial-scale=1\"><meta"
          + " http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src"
          + " 'unsafe-inline'\"><title>"
          + escape(headline)
          + "</title><style>"
          + new String(style.readAllBytes(), UTF_8)
          + "</style></head><body><main>"
          + body
          + "</main></body></html>\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

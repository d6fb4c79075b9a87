package io.saltload.cli.report;

import static io.saltload.cli.report.JsonResults.add;
import static io.saltload.cli.report.TextResults.line;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.saltload.export.Export;
import io.saltload.export.PeriodCount;
import io.saltload.internal.Printable;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The results of export and count. */
public final class ExportResults {
  private ExportResults() {}

  public static JsonObject json(Export export) {
    JsonObject json = JsonResults.head(export);
    json.addProperty("rows", export.rows);
    json.addProperty("out", export.out);
    add(json, "loadOptions", export.loadOptions);
    add(json, "seconds", export.seconds);
    return json;
  }

  public static String text(Export export) {
    if (export.failure != null) {
      return "";
    }
    String options = export.loadOptions.stream().map(Printable::forShell).collect(joining(" "));
    return line("Exported %,d rows of %s to %s", export.rows, export.table, export.out)
        + line("They load again with %s", options);
  }

  public static JsonObject json(PeriodCount count) {
    JsonObject json = JsonResults.head(count);
    json.addProperty("rows", count.rows());
    JsonArray periods = new JsonArray();
    count.periods.forEach(
        (start, rows) -> {
          JsonObject period = new JsonObject();
          period.addProperty("start", start.toString());
          period.addProperty("rows", rows);
          periods.add(period);
        });
    json.add("periods", periods);
    add(json, "seconds", count.seconds);
    return json;
  }

  /** Starts are shown in the zone that the periods follow. */
  public static String text(PeriodCount count, ZoneId zone) {
    if (count.failure != null) {
      return "";
    }
    long most = count.periods.values().stream().max(Comparator.naturalOrder()).orElse(0L);
    Grid grid = new Grid(List.of("START", "ROWS", ""));
    count.periods.forEach(
        (start, rows) ->
            grid.add(
                List.of(
                    OffsetDateTime.ofInstant(start, zone).toString(),
                    TextResults.number(rows),
                    rows == 0 ? "no rows" : TextResults.bar(rows / (double) most))));
    int empty = Collections.frequency(count.periods.values(), 0L);
    return (count.periods.isEmpty() ? "" : grid.toString())
        + line(
            "%,d rows of %s in %,d period(s), %,d of them empty",
            count.rows(), count.table, count.periods.size(), empty);
  }
}

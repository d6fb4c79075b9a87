package io.saltload.cli.report;

import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import io.saltload.internal.Printable;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** A command's result in Prometheus's text format. Each is a gauge of the latest run. */
public final class Metrics {
  private final StringBuilder text = new StringBuilder();
  private final String labels;

  private Metrics(String command, String table) {
    labels = "command=" + quoted(command) + ",table=" + quoted(table);
  }

  public static String of(
      String command, String table, JsonObject result, int exitCode, Instant ended) {
    Metrics metrics = new Metrics(command, table);
    metrics.single("success", "Whether the command exited 0.", exitCode == 0 ? 1 : 0);
    metrics.single("exit_code", "The command's exit code.", exitCode);
    metrics.single("last_run_timestamp_seconds", "When the command ended.", ended.getEpochSecond());
    metrics.single(
        "warnings",
        "The warnings that it gave.",
        result.has("warnings") ? result.getAsJsonArray("warnings").size() : 0);
    metrics.family(
        "records",
        "Input records, by what became of them.",
        "outcome",
        result,
        List.of("read", "loaded", "duplicates", "rejected", "outsideWindow"));
    metrics.family(
        "rows",
        "Rows of the table that it changed or counted.",
        "count",
        result,
        List.of("overwritten", "removed", "restored", "rows"));
    metrics.family(
        "files",
        "Input files that it took, passed over and held.",
        "count",
        result,
        List.of("files", "filesSkipped", "filesHeld"));
    if (result.has("seconds")) {
      JsonObject steps = result.getAsJsonObject("seconds");
      metrics.family(
          "step_duration_seconds", "The time of each step.", "step", steps, steps.keySet());
    }
    return metrics.text.toString();
  }

  private void single(String name, String help, long value) {
    describe(name, help);
    text.append("saltload_" + name + "{" + labels + "} " + value + "\n");
  }

  private void family(
      String name, String help, String label, JsonObject values, Collection<String> fields) {
    List<String> present = fields.stream().filter(values::has).collect(toList());
    if (!present.isEmpty()) {
      describe(name, help);
    }
    for (String field : present) {
      String allLabels = labels + "," + label + "=" + quoted(field);
      text.append(
          "saltload_"
              + name
              + "{"
              + allLabels
              + "} "
              + JsonResults.plain(values.get(field))
              + "\n");
    }
  }

  private void describe(String name, String help) {
    text.append("# HELP saltload_" + name + " " + help + "\n# TYPE saltload_" + name + " gauge\n");
  }

  private static String quoted(String value) {
    return '"' + Printable.tame(value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}

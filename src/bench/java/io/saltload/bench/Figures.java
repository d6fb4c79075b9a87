package io.saltload.bench;

import com.google.gson.JsonObject;
import io.saltload.cli.report.Grid;
import io.saltload.job.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A benchmark's measurements. Each time is the median of its rounds. */
final class Figures {
  final Map<String, Long> megabytes = new LinkedHashMap<>();

  private final Map<String, List<Double>> seconds = new LinkedHashMap<>();

  void seconds(String name, JsonObject result, String field) {
    seconds.computeIfAbsent(name, unused -> new ArrayList<>()).add(result.get(field).getAsDouble());
  }

  void all(String prefix, JsonObject times) {
    times.keySet().forEach(name -> seconds(prefix + name, times, name));
  }

  void load(String name, JsonObject load) {
    seconds(name + ".build", load, "build");
    seconds(name + ".whole", load, "whole");
  }

  static double median(List<Double> values) {
    double[] sorted = values.stream().mapToDouble(value -> value).sorted().toArray();
    return Math.round(500 * (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2])) / 1e3;
  }

  JsonObject json(Dataset data) {
    JsonObject json = new JsonObject();
    json.addProperty("rows", data.rows);
    json.addProperty("cells", data.cells());
    JsonObject medians = new JsonObject();
    seconds.forEach((name, rounds) -> medians.addProperty(name, median(rounds)));
    json.add("seconds", medians);
    json.add("rounds", Json.tree(seconds));
    json.add("megabytes", Json.tree(megabytes));

    return json;
  }

  String text() {
    Grid grid = new Grid(List.of("MEASURE", "MEDIAN", "UNIT"));
    seconds.forEach(
        (name, rounds) ->
            grid.add(List.of(name, String.format(Locale.ROOT, "%.3f", median(rounds)), "s")));
    megabytes.forEach((name, size) -> grid.add(List.of(name, size.toString(), "MB on disk")));
    return grid.toString();
  }
}

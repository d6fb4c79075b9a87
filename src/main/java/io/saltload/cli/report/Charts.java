package io.saltload.cli.report;

import io.saltload.internal.Printable;
import io.saltload.proof.Timeline;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.text.StringEscapeUtils;

/** The charts of the HTML report, drawn with plain elements so that they need no script. */
final class Charts {
  private static final int MOST_LABELLED_BARS = 60;

  private Charts() {}

  static String escape(String text) {
    return StringEscapeUtils.escapeHtml4(Printable.tame(text));
  }

  /** Returns one labelled bar for each value, or bare columns if there are too many to label. */
  static String bars(Map<String, ? extends Number> values, Function<Number, String> shown) {
    double most = values.values().stream().mapToDouble(Number::doubleValue).max().orElse(0);
    if (values.size() > MOST_LABELLED_BARS) {
      List<String> labels = List.copyOf(values.keySet());
      return columns(
          values, labels.get(0), "up to " + shown.apply(most), labels.get(labels.size() - 1));
    }
    StringBuilder html = new StringBuilder("<div class=\"bars\">");
    values.forEach(
        (label, value) ->
            html.append(
                String.format(
                    Locale.ROOT,
                    "<span>%s</span><div><i style=\"width:%.1f%%\"></i></div><b>%s</b>",
                    escape(label),
                    most == 0 ? 0 : 100 * value.doubleValue() / most,
                    escape(shown.apply(value)))));
    return html + "</div>";
  }

  /** Returns rows over time, with empty stretches marked. */
  static String timeline(Timeline source) {
    Timeline timeline = new Timeline();
    timeline.add(source);
    // Bins finer than the feed's own beat would show gaps that are none.
    while (isMostlyIsolated(timeline)) {
      timeline.widen();
    }
    Map<String, Long> bins = new LinkedHashMap<>();
    for (int bin = 0; bin < timeline.bins(); bin++) {
      bins.put(Instant.ofEpochMilli(timeline.start(bin)).toString(), timeline.rows(bin));
    }
    long empty = bins.values().stream().filter(rows -> rows == 0).count();
    String legend =
        "up to "
            + TextResults.number(Collections.max(bins.values()))
            + " rows in "
            + duration(timeline.width());
    String gaps =
        empty == 0
            ? "No interval is empty."
            : empty
                + " empty interval(s), marked in red; the first starts at "
                + bins.entrySet().stream()
                    .filter(bin -> bin.getValue() == 0)
                    .findFirst()
                    .orElseThrow()
                    .getKey()
                + ".";
    return columns(
            bins,
            Instant.ofEpochMilli(timeline.start(0)).toString(),
            legend,
            Instant.ofEpochMilli(timeline.start(timeline.bins())).toString())
        + "<p>"
        + gaps
        + "</p>";
  }

  private static boolean isMostlyIsolated(Timeline timeline) {
    long filled = IntStream.range(0, timeline.bins()).filter(bin -> timeline.rows(bin) > 0).count();
    long gaps =
        IntStream.range(1, timeline.bins())
            .filter(bin -> timeline.rows(bin) == 0 && timeline.rows(bin - 1) > 0)
            .count();
    return gaps > 1 && 4 * gaps > filled;
  }

  private static String duration(long millis) {
    return millis < 1000
        ? millis + " ms"
        : org.apache.commons.lang3.time.DurationFormatUtils.formatDurationWords(millis, true, true);
  }

  private static String columns(
      Map<String, ? extends Number> values, String left, String middle, String right) {
    double most =
        Math.max(1, values.values().stream().mapToDouble(Number::doubleValue).max().orElse(0));
    StringBuilder svg =
        new StringBuilder(
            "<svg role=\"img\" preserveAspectRatio=\"none\" viewBox=\"0 0 "
                + values.size()
                + " 100\">");
    int x = 0;
    for (Map.Entry<String, ? extends Number> value : values.entrySet()) {
      boolean empty = value.getValue().longValue() == 0;
      double height = empty ? 100 : Math.max(1, 100 * value.getValue().doubleValue() / most);
      svg.append(
          String.format(
              Locale.ROOT,
              "<rect%s x=\"%d\" y=\"%.1f\" width=\"1\" height=\"%.1f\"><title>%s:"
                  + " %,d</title></rect>",
              empty ? " class=\"gap\"" : "",
              x++,
              100 - height,
              height,
              escape(value.getKey()),
              value.getValue().longValue()));
    }
    return svg
        + "</svg><div class=\"axis\"><span>"
        + escape(left)
        + "</span><span>"
        + escape(middle)
        + "</span><span>"
        + escape(right)
        + "</span></div>";
  }
}

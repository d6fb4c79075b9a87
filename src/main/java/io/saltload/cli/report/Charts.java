package io.saltload.cli.report;

import static io.saltload.cli.report.TextResults.format;
import static java.util.stream.Collectors.toList;

import io.saltload.internal.Printable;
import io.saltload.proof.Timeline;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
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
        (label, value) -> {
          double percent = most == 0 ? 0 : 100 * value.doubleValue() / most;
          html.append(
              format(
                  "<span>%s</span><div><i style=\"width:%.1f%%\"></i></div><b>%s</b>",
                  escape(label), percent, escape(shown.apply(value))));
        });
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
    List<String> empty =
        bins.entrySet().stream()
            .filter(bin -> bin.getValue() == 0)
            .map(Map.Entry::getKey)
            .collect(toList());
    String gaps =
        empty.isEmpty()
            ? "No interval is empty."
            : format(
                "%d empty interval(s), marked in red; the first starts at %s.",
                empty.size(), empty.get(0));
    String legend =
        format("up to %,d rows in %s", Collections.max(bins.values()), duration(timeline.width()));
    String from = Instant.ofEpochMilli(timeline.start(0)).toString();
    String to = Instant.ofEpochMilli(timeline.start(timeline.bins())).toString();
    return columns(bins, from, legend, to) + "<p>" + gaps + "</p>";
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
    StringBuilder rectangles = new StringBuilder();
    int x = 0;
    for (Map.Entry<String, ? extends Number> value : values.entrySet()) {
      boolean empty = value.getValue().longValue() == 0;
      double height = empty ? 100 : Math.max(1, 100 * value.getValue().doubleValue() / most);
      rectangles.append(
          format(
              "<rect%s x=\"%d\" y=\"%.1f\" width=\"1\" height=\"%.1f\"><title>%s:"
                  + " %,d</title></rect>",
              empty ? " class=\"gap\"" : "",
              x++,
              100 - height,
              height,
              escape(value.getKey()),
              value.getValue().longValue()));
    }
    return format(
        "<svg role=\"img\" preserveAspectRatio=\"none\" viewBox=\"0 0 %d 100\">%s</svg>"
            + "<div class=\"axis\"><span>%s</span><span>%s</span><span>%s</span></div>",
        values.size(), rectangles, escape(left), escape(middle), escape(right));
  }
}

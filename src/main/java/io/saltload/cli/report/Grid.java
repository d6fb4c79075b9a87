package io.saltload.cli.report;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Text in aligned columns. Columns that hold only numbers align right. */
public final class Grid {
  private static final Pattern NUMBER = Pattern.compile("|-?[\\d,]+(\\.\\d+)?%?");

  /** One long value should not pad every other row to its width. */
  private static final int WIDEST = 60;

  private final List<List<String>> rows = new ArrayList<>();

  public Grid(List<String> header) {
    add(header);
  }

  public void add(List<String> row) {
    rows.add(row.stream().map(Printable::tame).collect(toList()));
  }

  @Override
  public String toString() {
    int columns = rows.get(0).size();
    int[] widths =
        IntStream.range(0, columns)
            .map(
                i ->
                    Math.min(
                        WIDEST, rows.stream().mapToInt(row -> width(row.get(i))).max().orElse(0)))
            .toArray();
    List<Boolean> numeric =
        IntStream.range(0, columns)
            .mapToObj(
                i -> rows.stream().skip(1).allMatch(row -> NUMBER.matcher(row.get(i)).matches()))
            .collect(toList());
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < columns; i++) {
        String padding = " ".repeat(Math.max(0, widths[i] - width(row.get(i))));
        line.append(numeric.get(i) ? padding + row.get(i) : row.get(i) + padding).append("  ");
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}

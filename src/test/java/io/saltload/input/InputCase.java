package io.saltload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.MemoryCommands;
import io.saltload.internal.key.KeyFormat;
import io.saltload.internal.layout.Column;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Progress;
import io.saltload.testing.Run;
import io.saltload.testing.memory.MemoryCluster;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * One case from a text file. Its lines are steps, and those under a step are indented by two
 * spaces.
 *
 * <pre>
 * == title
 * file PATH       writes the indented lines to /in/PATH
 * $ OPTIONS       loads /in; under it, "exit N" and parts of the message, or else all rows
 * + OPTIONS       runs the last $ with a remedy that its message gives word for word
 * ~ OPTIONS       the same, where the message names only the option; either may end in "instead of OPTIONS"
 * unused FLAGS    options that the message names, but that do not suit this input
 * </pre>
 *
 * A row is its time in UTC, its id or # for a hash, and its cells but for t and k. Signs stand for
 * what is hard to see: see {@link #SIGNS}.
 */
final class InputCase {
  private static final Map<String, String> SIGNS =
      Map.of("⇥", "\t", "⏎", "\n", "␍", "\r", "␀", "\0", "␁", "\001", "␣", " ", "⌁", "\uFEFF");

  /** Ends a file without a line break. */
  private static final String OPEN_END = "∎";

  private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");
  private static final Pattern FLAG = Pattern.compile("--[a-z-]+");

  final String title;
  private final List<List<String>> steps = new ArrayList<>();

  InputCase(String text) {
    title = text.lines().findFirst().orElseThrow();
    text.lines()
        .skip(1)
        .filter(line -> !line.isEmpty())
        .forEach(
            line -> {
              if (line.startsWith("  ")) {
                steps.get(steps.size() - 1).add(line.substring(2));
              } else {
                steps.add(new ArrayList<>(List.of(line)));
              }
            });
  }

  /** Each remedy gets a table of its own, as the steps before it have left it. */
  void run(long splitBytes) throws IOException {
    play(steps.size(), splitBytes);
    for (int i = 0; i < steps.size(); i++) {
      if (isRemedy(i)) {
        play(i, splitBytes);
      }
    }
  }

  private boolean isRemedy(int step) {
    return step < steps.size() && steps.get(step).get(0).matches("[+~] .*");
  }

  private void play(int remedy, long splitBytes) throws IOException {
    MemoryCluster cluster = new MemoryCluster();
    cluster.conf().setLong(FileInputFormat.SPLIT_MAXSIZE, splitBytes);
    String command = "";
    String message = "";
    for (int i = 0; i < steps.size() && i <= remedy; i++) {
      String[] head = steps.get(i).get(0).split(" ", 2);
      List<String> body = steps.get(i).subList(1, steps.get(i).size());
      if (head[0].equals("file")) {
        cluster.write(
            "/in/" + head[1],
            spelled(
                body.stream()
                    .map(line -> line + "\n")
                    .collect(joining())
                    .replace(OPEN_END + "\n", "")));
      } else if (head[0].equals("$")) {
        command = head[1];
        message = check(cluster, command, body);
        requireEachRemedy(i, message);
      } else if (i == remedy) {
        String[] parts = head[1].split(" instead of ", 2);
        assertThat(message).contains(head[0].equals("+") ? List.of(parts[0]) : flagsIn(parts[0]));
        check(
            cluster,
            (parts.length == 1 ? command : command.replace(parts[1], "")) + " " + parts[0],
            body);
      }
    }
  }

  private void requireEachRemedy(int step, String message) {
    List<String> tried = new ArrayList<>(List.of("--max-rejects"));
    for (int i = step;
        i == step || isRemedy(i) || (i < steps.size() && steps.get(i).get(0).startsWith("unused "));
        i++) {
      tried.addAll(flagsIn(steps.get(i).get(0)));
    }
    assertThat(tried)
        .as("the options that are tried after: %s", message)
        .containsAll(flagsIn(message));
  }

  private static List<String> flagsIn(String text) {
    return FLAG.matcher(text).results().map(MatchResult::group).collect(toList());
  }

  /** Returns the message of a failure. */
  private static String check(MemoryCluster cluster, String options, List<String> expected)
      throws IOException {
    List<String> words = new ArrayList<>();
    WORD.matcher(options)
        .results()
        .forEach(
            word ->
                words.add(
                    spelled(
                        Stream.of(1, 2, 3)
                            .map(word::group)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElseThrow())));
    if (words.get(0).startsWith("--")) {
      words.addAll(
          0, options.contains("--input") ? List.of("load") : List.of("load", "--input", "/in"));
      words.addAll(List.of("--buckets", "2"));
    }
    words.addAll(List.of("--table", "t"));
    List<String> before = rowsOf(cluster);
    Run run = MemoryCommands.run(cluster, Progress.SILENT, words);
    if (expected.isEmpty() || !expected.get(0).startsWith("exit ")) {
      run.ok();
      assertThat(rowsOf(cluster))
          .as(options)
          .containsExactlyInAnyOrderElementsOf(
              expected.stream().map(InputCase::spelled).collect(toList()));
      return "";
    }
    String message =
        run.exits(Integer.parseInt(expected.get(0).substring("exit ".length()))).text("error");
    expected.stream().skip(1).forEach(part -> assertThat(message).contains(part));
    assertThat(rowsOf(cluster)).isEqualTo(before);
    return message;
  }

  private static List<String> rowsOf(MemoryCluster cluster) throws IOException {
    List<String> shown = new ArrayList<>();
    TableLayout layout = cluster.table("t").find().flatMap(TableLayout::storedIn).orElse(null);
    if (layout != null) {
      try (ResultScanner rows = cluster.table("t").open(new Scan())) {
        rows.forEach(row -> shown.add(show(row, layout)));
      }
    }
    return shown;
  }

  private static String show(Result row, TableLayout layout) {
    KeyFormat format = layout.keys().format();
    assertThat(layout.keys().isWellPlaced(row.getRow())).isTrue();
    String id =
        layout.keys().idColumns().isEmpty() ? "#" : String.join("|", format.idOf(row.getRow()));
    StringJoiner text = new StringJoiner(" ");
    text.add(
            LocalDateTime.ofInstant(
                    Instant.ofEpochMilli(format.timeOf(row.getRow()).orElseThrow()), ZoneOffset.UTC)
                .toString()
                .replaceFirst("T00:00$", ""))
        .add(id);
    SortedMap<Column, byte[]> cells = new TreeMap<>();
    row.listCells()
        .forEach(
            cell ->
                cells.put(
                    new Column(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell)),
                    CellUtil.cloneValue(cell)));
    layout
        .cells()
        .decode(cells)
        .forEach(
            (column, value) -> {
              String cell =
                  column.toString().replaceFirst("^d:", "") + "=" + new String(value, UTF_8);
              if (!cell.startsWith("t=") && !cell.equals("k=" + id)) {
                text.add(cell);
              }
            });
    return text.toString();
  }

  private static String spelled(String text) {
    String spelled = text;
    for (Map.Entry<String, String> sign : SIGNS.entrySet()) {
      spelled = spelled.replace(sign.getKey(), sign.getValue());
    }
    return spelled;
  }
}

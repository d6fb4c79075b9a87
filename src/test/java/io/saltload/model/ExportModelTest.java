package io.saltload.model;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

/**
 * Plays seeded histories in which a changing source is exported again and again, and its table is
 * corrected. No file may be held, as a value comes back only in a stale export, which an option
 * settles. -Dhistories sets ten times their number.
 */
class ExportModelTest {
  @Test
  void exportsRevertNothingAndKeepTheirFoldersCurrent() {
    long count = Math.max(1, Long.getLong("histories", 200) / 10);
    Set<String> outcomes =
        Histories.play(count, (seed, met, log) -> new Game(seed, met, log).play());
    if (count >= 20) {
      assertThat(outcomes)
          .contains("dated", "flat", "packed", "jsonl", "passed over", "stale", "undo");
    }
  }

  /** What the table should hold. A key is a time and an id, such as {@code 00:03 s3}. */
  private static final class Table {
    final SortedMap<String, SortedMap<String, String>> rows = new TreeMap<>();

    /** By key: the source's value that last took effect. */
    final Map<String, String> taken = new HashMap<>();

    /** Each key with each value that has taken effect. */
    final Set<List<String>> past = new LinkedHashSet<>();

    final Set<String> corrected = new HashSet<>();

    Table copy() {
      Table copy = new Table();
      rows.forEach((key, row) -> copy.rows.put(key, new TreeMap<>(row)));
      copy.taken.putAll(taken);
      copy.past.addAll(past);
      copy.corrected.addAll(corrected);
      return copy;
    }
  }

  private static final class Game {
    private static final int MOVES = 14;
    private static final int KEYS = 5;

    private final MemoryFeed feed = new MemoryFeed();
    private final Random random;
    private final Consumer<String> met;
    private final List<String> log;
    private final boolean isDated;
    private final boolean isPacked;
    private final boolean hasStaleExports;
    private final String format;
    private final Map<String, String> source = new TreeMap<>();
    private final Deque<Map.Entry<String, Table>> undoable = new ArrayDeque<>();
    private Table table = new Table();
    private int serial = 100;

    Game(long seed, Consumer<String> met, List<String> log) {
      random = new Random(new SplittableRandom(seed).nextLong());
      this.met = met;
      this.log = log;
      isDated = !oneIn(4);
      isPacked = oneIn(3);
      hasStaleExports = oneIn(3);
      format = oneIn(2) ? "csv" : "jsonl";
      List.of(isDated ? "dated" : "flat", isPacked ? "packed" : "columns", format).forEach(met);
    }

    void play() throws IOException {
      export();
      for (int move = 0; move < MOVES; move++) {
        int draw = random.nextInt(10);
        if (draw < 5) {
          export();
        } else if (draw < 7) {
          correct("v", "load");
        } else if (draw == 7 && !isPacked) {
          correct("w", oneIn(2) ? "load" : "load --only-new");
        } else if (draw == 8) {
          String key = anyKey();
          remember(feed.run("delete --id-value " + key.substring(6)));
          table.rows.remove(key);
          table.corrected.add(key);
        } else if (undoable.size() > 1) {
          log.add("undo " + undoable.element().getKey());
          feed.run("undo --load-id " + undoable.element().getKey()).ok();
          table = undoable.pop().getValue();
          met.accept("undo");
        }
        assertThat(feed.rows())
            .isEqualTo(
                table.rows.entrySet().stream()
                    .map(row -> row.getKey() + " " + String.join(" ", row.getValue().values()))
                    .collect(toList()));
      }
    }

    /** One run may find several exports, each with some of the source's records in no order. */
    private void export() throws IOException {
      feed.cluster.fs().delete(new Path("/in"), true);
      Table before = table.copy();
      for (int files = oneIn(3) ? 3 : 1; files > 0; files--) {
        source.put(anyKey(), "x" + serial++);
        List<String> keys = new ArrayList<>(source.keySet());
        Collections.shuffle(keys, random);
        keys = keys.subList(random.nextInt(Math.min(2, keys.size())), keys.size());
        String day = "d" + serial++;
        Map<String, String> values = new HashMap<>(source);
        for (List<String> old : before.past) {
          if (hasStaleExports && oneIn(5)) {
            values.put(old.get(0), old.get(1));
          }
        }
        write("/in/" + (isDated ? "day=" : "") + day + "/a", keys, "v", values);
        for (String key : keys) {
          String value = values.get(key);
          if (!table.past.add(List.of(key, value)) && !value.equals(table.taken.get(key))) {
            met.accept("stale");
            continue;
          }
          if (!value.equals(table.taken.put(key, value))) {
            table.corrected.remove(key);
          }
          if (!table.corrected.contains(key)) {
            put(key, isDated ? Map.of("day", day, "v", value) : Map.of("v", value));
          }
        }
      }
      String line =
          "load --only-new --input /in --on-conflict last"
              + (isPacked ? " --cells packed" : "")
              + (hasStaleExports ? " --allow known-records" : "");
      Run run = feed.write(line).ok();
      log.add(line + " -> " + run.text("loadId"));
      met.accept(run.json().has("known") && run.number("known") > 0 ? "passed over" : "written");
      undoable.push(Map.entry(run.text("loadId"), before));
    }

    /** Gives some rows a value in a column, where only the source's own is a correction. */
    private void correct(String column, String command) throws IOException {
      Map<String, String> values = new TreeMap<>();
      values.put(anyKey(), "f" + serial++);
      values.put(anyKey(), "f" + serial++);
      String folder = "/other/" + serial++;
      write(folder + "/a", List.copyOf(values.keySet()), column, values);
      remember(feed.write(command + " --input " + folder));
      values.forEach((key, value) -> put(key, Map.of(column, value)));
      table.corrected.addAll(column.equals("v") ? values.keySet() : Set.of());
    }

    private void put(String key, Map<String, String> cells) {
      SortedMap<String, String> row = table.rows.computeIfAbsent(key, unused -> new TreeMap<>());
      if (isPacked) {
        row.clear();
      }
      row.putAll(cells);
    }

    private void remember(Run run) {
      log.add(run.ok().text("loadId"));
      undoable.push(Map.entry(run.text("loadId"), table.copy()));
    }

    private void write(String name, List<String> keys, String column, Map<String, String> values)
        throws IOException {
      boolean isCsv = format.equals("csv");
      String line =
          isCsv
              ? "2024-01-01T%s,%s,%s\n"
              : "{\"t\":\"2024-01-01T%s\",\"id\":\"%s\",\"" + column + "\":\"%s\"}\n";
      feed.cluster.write(
          name + "." + format,
          keys.stream()
              .map(
                  key ->
                      String.format(line, key.substring(0, 5), key.substring(6), values.get(key)))
              .collect(joining("", isCsv ? "t,id," + column + "\n" : "", "")));
      log.add(
          name
              + " "
              + column
              + " "
              + keys.stream().map(key -> key + "=" + values.get(key)).collect(toList()));
    }

    private String anyKey() {
      int number = random.nextInt(KEYS);
      return "00:0" + number + " s" + number;
    }

    private boolean oneIn(int times) {
      return random.nextInt(times) == 0;
    }
  }
}

package io.saltload.model;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.internal.key.KeyFormat;
import io.saltload.ledger.WriteRecord;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One seeded history of a landing folder, among corrections, deletes, undos, kills and clean. Each
 * new file has an id of its own.
 */
final class FeedGame {
  private static final int MOVES = 22;
  private static final int MOMENTS = 130;
  private static final String TEMPLATE = "{@rest|md5}{id}:{@time}";
  private static final String OPTIONS = " --time t --time-format iso --columns id,v,w";

  final List<String> log;
  private final SplittableRandom random;
  private final Consumer<String> outcomes;
  private final Stage stage;
  private final boolean hasTemplate;
  private final NavigableMap<String, FeedRules.Content> files = new TreeMap<>();

  /** What each path held before it was last written. */
  private final Map<String, FeedRules.Content> earlier = new HashMap<>();

  /** Copies, which never change, so that no two files conflict. */
  private final Set<String> copies = new HashSet<>();

  /** The writes that can be undone, the last first, each with the state before it. */
  private final Deque<Map.Entry<String, FeedRules>> undoable = new ArrayDeque<>();

  private FeedRules rules = new FeedRules();
  private int names;

  FeedGame(long seed, Consumer<String> outcomes, List<String> log) throws IOException {
    this.log = log;
    this.outcomes = outcomes;
    random = new SplittableRandom(seed);
    hasTemplate = oneIn(4);
    outcomes.accept(hasTemplate ? "template" : "salted");
    stage =
        new Stage(
            "--regions "
                + (1 + random.nextInt(2))
                + " --versions "
                + (oneIn(3) ? 3 : 1)
                + (!hasTemplate && oneIn(2) ? " --key-order id-first" : ""),
            hasTemplate ? TEMPLATE : null,
            false);
  }

  void play() throws IOException {
    arrive(newPath(), 0);
    for (int move = 0; move < MOVES; move++) {
      int draw = random.nextInt(20);
      if (draw < 9) {
        change(pick(files.keySet()));
        if (oneIn(2)) {
          feed();
        }
      } else if (draw < 13) {
        feed();
      } else {
        meddle(draw - 13);
      }
      assertThat(cells()).as("the table").isEqualTo(rules.cells());
    }
    for (WriteRecord write : stage.ledger.history().writes) {
      assertThat(stage.ledger.history().isFinished(write)).as("%s is finished", write.id).isTrue();
      if (write.stands() && !write.cleaned) {
        run("verify --load-id " + write.id).ok();
      }
    }
  }

  private void change(String path) throws IOException {
    FeedRules.Content now = files.get(path);
    Map<String, Map<String, String>> records = new LinkedHashMap<>(now.records);
    String key = pick(records.keySet());
    // Only a file that is loaded as it is can be known under another name.
    boolean isLoaded = !rules.isDue(path, now);
    String what =
        copies.contains(path)
            ? "arrive"
            : pick(
                List.of(
                    "arrive",
                    "grow",
                    "grow",
                    "touch",
                    "rewrite",
                    "rewrite",
                    "shrink",
                    "shrink",
                    "put back",
                    "move on",
                    isLoaded ? "rename" : "touch",
                    isLoaded ? "copy" : "grow",
                    isLoaded ? "rotate" : "rewrite",
                    isLoaded ? "merge" : "touch",
                    "export",
                    "export"));
    log.add(what + " " + path);
    outcomes.accept(what);
    switch (what) {
      case "arrive":
        arrive(newPath(), 0);
        break;
      case "grow":
        grow(path, random.nextInt(30));
        break;
      case "touch":
        write(path, records);
        break;
      case "rewrite":
        records.put(key, values());
        write(path, records);
        break;
      case "shrink":
        records.keySet().removeIf(other -> other.equals(key) && now.records.size() > 1);
        write(path, records);
        break;
      case "put back":
        FeedRules.Content old = earlier.getOrDefault(path, now);
        earlier.put(path, now);
        stage.cluster.fs().setTimes(stage.cluster.write(path, text(old.records)), old.modified, -1);
        files.put(path, old);
        break;
      case "move on":
        arrive(
            path,
            Math.min(50, 1 + Integer.parseInt(Collections.max(records.keySet()).substring(0, 2))));
        break;
      case "merge":
        repeatAfter(records, false);
        break;
      case "export":
        repeatAfter(new LinkedHashMap<>(Map.of("58s" + names++, values())), oneIn(2));
        break;
      case "copy":
        String copy = newPath();
        copies.add(copy);
        write(copy, records);
        break;
      default:
        String renamed = newPath();
        stage.cluster.fs().rename(new Path(path), new Path(renamed));
        files.put(renamed, files.remove(path));
        if (oneIn(2)) {
          grow(renamed, random.nextInt(30));
        }
        if (what.equals("rotate")) {
          arrive(path, 0);
        }
        feed();
    }
  }

  /** Delivers some records, and behind them any that have taken effect, in no order. */
  private void repeatAfter(Map<String, Map<String, String>> records, boolean isStale)
      throws IOException {
    List<String> keys = new ArrayList<>(rules.inEffect().keySet());
    while (!keys.isEmpty() && !oneIn(8)) {
      String key = keys.remove(random.nextInt(keys.size()));
      // Without lists, it would conflict with a change that is due.
      if (!rules.hasCleaned()
          || files.entrySet().stream()
              .noneMatch(
                  file ->
                      file.getValue().records.containsKey(key)
                          && rules.isDue(file.getKey(), file.getValue()))) {
        records.putIfAbsent(
            key, rules.outdatedValue(key).filter(old -> isStale).orElse(rules.inEffect().get(key)));
      }
    }
    String path = newPath();
    copies.add(path);
    write(path, records);

    feed();
    if (rules.isDue(path, files.get(path))) {
      outcomes.accept("held repeats");
      stage.cluster.fs().delete(new Path(path), false);
      files.remove(path);
    }
  }

  private String newPath() {
    return "/in/" + names++ + ".jsonl";
  }

  private void arrive(String path, int fromMinute) throws IOException {
    Map<String, Map<String, String>> records = new LinkedHashMap<>();
    for (int left = random.nextInt(1, 5); left > 0; left--) {
      records.put(String.format("%02ds%d", fromMinute + random.nextInt(8), names), values());
    }
    names++;
    write(path, records);
  }

  private void grow(String path, int minute) throws IOException {
    Map<String, Map<String, String>> records = new LinkedHashMap<>(files.get(path).records);
    records.put(String.format("%02ds%d", minute, names++), values());
    write(path, records);
  }

  private Map<String, String> values() {
    String value = "x" + log.size();
    return pick(
        List.of(
            Map.of("v", value),
            Map.of("w", value),
            Map.of("v", value, "w", value),
            Map.of("v", value, "w", "null"),
            Map.of("v", "null", "w", value)));
  }

  private void write(String path, Map<String, Map<String, String>> records) throws IOException {
    FeedRules.Content content = new FeedRules.Content(records);
    content.modified =
        stage
            .cluster
            .fs()
            .getFileStatus(stage.cluster.write(path, text(records)))
            .getModificationTime();
    earlier.compute(path, (name, old) -> files.get(path));
    files.put(path, content);
    log.add("   " + path + " " + records);
  }

  private static String text(Map<String, Map<String, String>> records) {
    StringBuilder text = new StringBuilder();
    records.forEach(
        (key, values) -> {
          text.append(
              String.format(
                  "{'t':'2024-01-01T00:%s:00Z','id':'%s'", key.substring(0, 2), key.substring(2)));
          values.forEach(
              (column, value) ->
                  text.append(
                      ",'" + column + "':" + (value.equals("null") ? value : "'" + value + "'")));
          text.append("}\n");
        });
    return text.toString().replace('\'', '"');
  }

  private void feed() throws IOException {
    String onChange =
        pick(List.of("", "", " --on-change add", " --on-change replace", " --on-change replace"));
    boolean keepsDeletes = oneIn(2);
    String line =
        "load --only-new --input /in"
            + OPTIONS
            + (keepsDeletes ? " --allow known-records" : "")
            + onChange
            + (oneIn(4) ? " --mode put" : "")
            + (oneIn(4) ? " --verify files" : "");
    boolean isKilled = oneIn(4);
    if (isKilled) {
      log.add(
          "killed: "
              + line
              + " "
              + stage.runUntilKilled(line, random.nextInt(MOMENTS)).map(run -> run.exit));
      String path = pick(files.keySet());
      if (oneIn(2) && !copies.contains(path)) {
        grow(path, 59);
      }
    }
    Run run = run(line);
    List<String> held =
        run.each("filesHeld", "path").stream()
            .map(path -> path.replace("mem:", ""))
            .collect(toList());
    run.exits(held.isEmpty() ? 0 : 3);
    NavigableMap<String, FeedRules.Content> due = new TreeMap<>(files);
    due.entrySet().removeIf(file -> !rules.isDue(file.getKey(), file.getValue()));
    assertThat(due.keySet()).containsAll(held);
    Map<String, FeedRules.Content> taken = new TreeMap<>(due);
    taken.keySet().removeAll(held);
    due.forEach(
        (path, content) -> {
          Map<String, FeedRules.Content> batch = new TreeMap<>(taken);
          batch.put(path, content);
          boolean hasLost = !rules.lostFrom(path, batch).isEmpty();
          boolean lacksRecords = onChange.isEmpty() && hasLost;
          boolean mayWait =
              hasLost && onChange.endsWith("replace") && rules.mayLackAList(files.keySet());
          boolean mayAsk =
              !keepsDeletes
                  && (rules.mayBeDeliveredAgain(path, content) || followsAChange(path, due));
          if (lacksRecords || !(mayWait || mayAsk || rules.mayBeUntold(path, content))) {
            assertThat(held.contains(path)).as("%s is held", path).isEqualTo(lacksRecords);
          }
        });
    outcomes.accept(
        !held.isEmpty() ? "held" : run.json().has("removed") ? "withdrawn" : run.text("status"));
    if (isKilled) {
      undoable.clear();
    } else if (!taken.isEmpty()) {
      undoable.push(Map.entry(run.text("loadId"), rules.copy()));
    }
    rules.load(
        taken,
        files.keySet().stream().filter(path -> !taken.containsKey(path)).collect(toSet()),
        onChange.endsWith("replace"));
  }

  /**
   * Returns whether an export repeats a record to which an earlier file of its run gives other
   * values.
   */
  private boolean followsAChange(String path, NavigableMap<String, FeedRules.Content> run) {
    return copies.contains(path)
        && run.headMap(path).values().stream()
            .flatMap(earlier -> earlier.records.entrySet().stream())
            .anyMatch(
                record ->
                    !record
                        .getValue()
                        .equals(
                            run.get(path)
                                .records
                                .getOrDefault(record.getKey(), record.getValue())));
  }

  private void meddle(int draw) throws IOException {
    String key = pick(files.get(pick(files.keySet())).records.keySet());
    FeedRules before = rules.copy();
    if (draw < (hasTemplate ? 3 : 2)) {
      Map<String, String> values = values();
      String path = "/fixes/" + log.size() + ".jsonl";
      stage.cluster.write(path, text(Map.of(key, values)));
      log.add("   " + key + values);
      undoable.push(Map.entry(run("load --input " + path + OPTIONS).ok().text("loadId"), before));
      rules.correct(key, values);
    } else if (draw < 3 && oneIn(3)) {
      String minute = "2024-01-01T00:" + key.substring(0, 2);
      undoable.push(
          Map.entry(
              run("delete --from " + minute + " --to " + minute + ":30").ok().text("loadId"),
              before));
      rules.deleteMinute(key.substring(0, 2));
    } else if (draw < 3) {
      undoable.push(
          Map.entry(run("delete --id-value " + key.substring(2)).ok().text("loadId"), before));
      rules.delete(key.substring(2));
    } else if (draw < 5 && !undoable.isEmpty()) {
      run("undo --load-id " + undoable.element().getKey()).ok();
      rules = undoable.pop().getValue();
      outcomes.accept("feed undo");
      // A copy whose records are new again could conflict with its changed original.
      for (String copy : copies) {
        if (files.containsKey(copy) && rules.isDue(copy, files.get(copy))) {
          stage.cluster.fs().delete(new Path(copy), false);
          files.remove(copy);
        }
      }
    } else if (draw == 5 && oneIn(2)) {
      run("clean --older-than 0s").ok();
      rules.clean();
      undoable.clear();
      outcomes.accept("clean");
    } else {
      stage.table.majorCompact();
    }
  }

  private Run run(String line) {
    Run run = stage.run(line);
    log.add(
        line
            + " -> "
            + run.exit
            + " "
            + Stream.of("loadId", "error")
                .filter(run.json()::has)
                .map(run::text)
                .collect(joining(" ")));
    return run;
  }

  private Map<String, String> cells() throws IOException {
    Map<String, String> cells = new TreeMap<>();
    try (ResultScanner rows = stage.table.open(new Scan())) {
      for (Result row : rows) {
        KeyFormat format = stage.keys.format();
        String[] parts =
            hasTemplate
                ? Bytes.toString(row.getRow()).substring(32).split(":", 2)
                : new String[] {
                  format.idOf(row.getRow()).get(0), "" + format.timeOf(row.getRow()).orElseThrow()
                };
        String key =
            String.format("%02d%s", (Long.parseLong(parts[1]) - Sample.START) / 60_000, parts[0]);
        row.listCells()
            .forEach(
                cell ->
                    cells.put(
                        key + ":" + Bytes.toString(CellUtil.cloneQualifier(cell)),
                        Bytes.toString(CellUtil.cloneValue(cell))));
      }
    }
    return cells;
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private <T> T pick(Collection<T> choices) {
    return List.copyOf(choices).get(random.nextInt(choices.size()));
  }
}

package io.saltload.model;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.ledger.WriteKind;
import io.saltload.ledger.WriteRecord;
import io.saltload.ledger.WriteState;
import io.saltload.testing.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One seeded history, drawn as it is played on a table in memory beside its model. */
final class Game {
  private static final int MOVES = 12;

  private static final List<String> TEMPLATES =
      List.of("{id|md5|unhex}{@time|invert|long}{id}", "{@rest|md5}{id}:{@time|seconds}");

  /** A little more than a command has, with those around changes to files and without. */
  private static final int MOMENTS = 90;

  private static final int HBASE_MOMENTS = 50;

  /** What happened, for the message of a failure. */
  final List<String> log;

  private final SplittableRandom random;
  private final Consumer<String> outcomes;
  private final boolean packed;

  /** Its keys then show no time or id, so there is no replace or delete. */
  private final boolean hasTemplate;

  /**
   * Whether other clients also delete, so that the table is no longer just the sum of its writes.
   */
  private final boolean lossy;

  private final Stage stage;
  private final Rules rules = new Rules();
  private final List<Intent> intents = new ArrayList<>();
  private final SortedMap<Long, Map.Entry<Place, String>> outsidePuts = new TreeMap<>();

  Game(long seed, Consumer<String> outcomes, List<String> log) throws IOException {
    this.log = log;
    this.outcomes = outcomes;
    random = new SplittableRandom(seed);
    hasTemplate = oneIn(4);
    boolean isAnothers = hasTemplate && oneIn(2);
    packed = !isAnothers && oneIn(4);
    lossy = oneIn(2);
    String options =
        "--regions "
            + pick(List.of(1, 2))
            + " --versions "
            + pick(List.of(1, 1, 3))
            + (packed ? " --cells packed" : "")
            + (!hasTemplate && oneIn(2) ? " --key-order id-first" : "");
    String template = hasTemplate ? pick(TEMPLATES) : null;
    log.add(options + " " + template + " " + isAnothers);
    outcomes.accept(isAnothers ? "another's table" : hasTemplate ? "template" : "salted");
    stage = new Stage(options, template, isAnothers);
  }

  void play() throws IOException {
    for (int move = 0; move < MOVES; move++) {
      move();
    }
    for (Intent intent : unfinished()) {
      run(intent, false);
    }
    named().forEach(this::verify);
    if (!lossy && rules.deeds.stream().allMatch(rules::isFinished)) {
      requireTheSumOfItsWrites();
      outcomes.accept("equal to its writes in order");
    }
    loseACell();
  }

  private void move() throws IOException {
    int draw = random.nextInt(20);
    if (draw < 4) {
      meddle();
    } else if (draw < 6 && !rules.deeds.isEmpty()) {
      verify(pick(named()));
    } else if (draw < 9 && !unfinished().isEmpty()) {
      run(pick(unfinished()), oneIn(3));
    } else if (draw < 11 && !intents.isEmpty()) {
      intents.removeIf(intent -> intent.target != null && !named().contains(intent.target));
      Intent again = pick(intents);
      run(again.kind == WriteKind.LOAD && oneIn(3) ? newLoad(again) : again, oneIn(3));
    } else {
      run(newIntent(), oneIn(2));
    }
  }

  /** Returns the writes that their ids lead to. One that failed hands its id on to the next. */
  private List<Deed> named() {
    return rules.deeds.stream()
        .filter(
            deed ->
                rules.deeds.stream()
                    .noneMatch(
                        later -> later.timestamp > deed.timestamp && later.id.equals(deed.id)))
        .collect(toList());
  }

  private List<Intent> unfinished() {
    return rules.deeds.stream()
        .filter(
            deed ->
                deed.isInForce() && deed.state != WriteState.DONE && !deed.intent.fileHasChanged)
        .map(deed -> deed.intent)
        .distinct()
        .collect(toList());
  }

  private Intent newIntent() throws IOException {
    List<Deed> undoable = named().stream().filter(deed -> !deed.isUndo()).collect(toList());
    int draw = random.nextInt(undoable.isEmpty() ? 5 : 10);
    if (draw < (hasTemplate ? 6 : 3)) {
      return newLoad(null);
    }
    if (draw < 5) {
      Area area = area();
      return withFile(
          WriteKind.REPLACE,
          "load --replace --allow-empty" + area.options() + " --input /in/" + log.size() + ".csv",
          area);
    }
    if (draw < 6) {
      Area area = area();
      Intent delete = new Intent(WriteKind.DELETE, "delete" + area.options());
      delete.clears = area;
      return intents.stream()
          .filter(other -> other.line.equals(delete.line))
          .findFirst()
          .orElseGet(() -> add(delete));
    }
    List<Deed> standing = undoable.stream().filter(Deed::stands).collect(toList());
    Deed target =
        draw < 9 && !standing.isEmpty() ? standing.get(standing.size() - 1) : pick(undoable);
    Intent undo = new Intent(WriteKind.UNDO, "undo --load-id " + target.id);
    undo.target = target;
    return add(undo);
  }

  /** Makes a load of a new file, or of an earlier load's file with other records. */
  private Intent newLoad(@Nullable Intent earlier) throws IOException {
    Intent load =
        withFile(
            WriteKind.LOAD,
            earlier != null ? earlier.line : "load --input /in/" + log.size() + ".csv",
            null);
    if (earlier != null) {
      earlier.fileHasChanged = true;
      load.replacesFileOf = earlier;
      intents.remove(earlier);
    }
    return load;
  }

  private Intent withFile(WriteKind kind, String line, @Nullable Area clears) throws IOException {
    Intent intent = new Intent(kind, line);
    Area area = clears != null ? clears : area();
    List<String> columns = pick(List.of(List.of("v"), List.of("w"), List.of("v", "w")));
    Map<String, String> records = new TreeMap<>();
    intent.cells = new TreeMap<>();
    intent.clears = clears;
    intent.meetsAll = hasTemplate;
    for (int left = random.nextInt(clears == null ? 1 : 0, 6); left > 0; left--) {
      int hour = random.nextInt(area.first, area.last + 1);
      String id = area.id != null ? area.id : pick(Place.IDS);
      String value = "x" + log.size();
      records.put(
          hour + id,
          "{\"t\":\""
              + Place.timeOf(hour)
              + "\",\"id\":\""
              + id
              + "\","
              + fields(columns, value)
              + "}\n");
      if (packed) {
        intent.cells.put(new Place(hour, id, "_"), "{" + fields(columns, value) + "}");
      } else {
        columns.forEach(column -> intent.cells.put(new Place(hour, id, column), value));
      }
    }
    intent.hasBadRecord = !records.isEmpty() && oneIn(6);
    stage.cluster.write(
        line.substring(line.lastIndexOf(' ') + 1),
        records.isEmpty()
            ? "t,id,v,w\n"
            : String.join("", records.values())
                + (intent.hasBadRecord ? "{\"t\":\"never\",\"id\":\"a\"}\n" : ""));
    return add(intent);
  }

  private static String fields(List<String> columns, String value) {
    return columns.stream()
        .map(column -> "\"" + column + "\":\"" + value + "\"")
        .collect(joining(","));
  }

  private Intent add(Intent intent) {
    intents.add(intent);
    log.add("new: " + intent);
    return intent;
  }

  private Area area() {
    int first = random.nextInt(Place.HOURS);
    return new Area(
        random.nextInt(first + 1),
        random.nextInt(first, Place.HOURS),
        oneIn(3) ? pick(Place.IDS) : null);
  }

  /** Runs a command, perhaps with a fault, and holds all that it leaves against the model. */
  private int run(Intent intent, boolean withFault) throws IOException {
    Rules.Flags flags = new Rules.Flags();
    String line = intent.line + drawOptions(intent, flags);
    Snapshot before = new Snapshot(rules, stage.ledger);
    Optional<Run> ended;
    if (!withFault) {
      ended = Optional.of(stage.run(line));
    } else if (oneIn(4)) {
      ended = Optional.of(stage.runUntilHBaseFails(line, random.nextInt(HBASE_MOMENTS)));
    } else {
      ended = stage.runUntilKilled(line, random.nextInt(MOMENTS));
    }
    String outcome = ended.map(run -> "" + run.exit).orElse("killed");
    List<WriteRecord> records = stage.ledger.history().writes;
    log.add(
        line
            + " -> "
            + outcome
            + ended.filter(run -> run.exit > 0).map(run -> ": " + run.text("error")).orElse(""));
    outcomes.accept(intent.kind.word() + " " + outcome);

    Iterator<WriteRecord> added = records.subList(rules.deeds.size(), records.size()).iterator();
    int expected =
        rules.run(
            intent,
            flags,
            () ->
                added.hasNext()
                    ? added.next().timestamp
                    : stage.cluster.now() + 1000 + rules.deeds.size());
    Versions table = stage.read();
    if (stage.struck) {
      ended.ifPresent(run -> run.exits(1));
      before.settleBetween(rules, stage.ledger, table);
    } else {
      ended.orElseThrow().exits(expected);
      assertThat(table.shown()).as("the table").isEqualTo(rules.table.shown());
    }
    assertThat(records).as("the writes").hasSameSizeAs(rules.deeds);
    for (int i = 0; i < records.size(); i++) {
      Deed deed = rules.deeds.get(i);
      deed.id = records.get(i).id;
      assertThat(List.of(records.get(i).state, records.get(i).undone))
          .as("%s", deed)
          .isEqualTo(List.of(deed.state, deed.undone));
    }
    log.add("   " + rules.deeds + " " + table.shown());
    rules.table = table;
    return expected;
  }

  private String drawOptions(Intent intent, Rules.Flags flags) {
    if (intent.kind == WriteKind.UNDO) {
      return "";
    }
    boolean loads = intent.kind != WriteKind.DELETE;
    flags.force = loads && oneIn(10);
    flags.noUndo = oneIn(15);
    flags.allowsReject = loads && oneIn(2);
    flags.allowsNoRemoval = intent.clears != null && oneIn(8);
    return (loads
            ? " --time t --time-format iso --columns v,w --format "
                + (intent.cells.isEmpty() ? "csv" : "jsonl")
            : "")
        + stage.keyOptions
        + (loads && oneIn(3) ? " --mode put" : "")
        + (loads && oneIn(3) ? " --verify files" : "")
        + (flags.force ? " --force" : "")
        + (flags.noUndo ? " --no-undo" : "")
        + (flags.allowsReject ? " --max-rejects 1" : "")
        + (flags.allowsNoRemoval ? " --max-removed 0" : "");
  }

  private void verify(Deed deed) {
    Run run = stage.run("verify --load-id " + deed.id);
    log.add("verify " + deed + " -> " + run.exit);
    outcomes.accept("verify " + run.exit);
    run.exits(rules.verify(deed));
  }

  /** Does what other clients and operators do. */
  private void meddle() throws IOException {
    Place place =
        new Place(
            random.nextInt(Place.HOURS), pick(Place.IDS), packed ? "_" : pick(List.of("v", "w")));
    int draw = random.nextInt(lossy ? 10 : 6);
    if (draw < 3) {
      String value = packed ? "{\"v\":\"put" + log.size() + "\"}" : "put" + log.size();
      log.add("put " + place + " " + value);
      outsidePuts.put(stage.put(place, value), Map.entry(place, value));
    } else if (draw < 4) {
      log.add("split at " + place);
      stage.table.split(stage.keyOf(place));
    } else if (draw < 6) {
      log.add("major compaction");
      stage.table.majorCompact();
      rules.deletedAt.clear();
    } else if (draw < 9) {
      log.add("delete the row of " + place);
      rules.deletedAt.put(place.row(), stage.deleteRow(place));
    } else {
      log.add("truncate");
      stage.table.truncate();
      rules.deletedAt.clear();
    }
    rules.table = stage.read();
  }

  /** The promise itself, with none of the protocol: the writes in force, applied in order. */
  private void requireTheSumOfItsWrites() {
    SortedMap<Long, Consumer<Map<Place, String>>> inOrder = new TreeMap<>();
    outsidePuts.forEach(
        (timestamp, put) ->
            inOrder.put(timestamp, cells -> cells.put(put.getKey(), put.getValue())));
    rules.deeds.stream()
        .filter(Deed::stands)
        .forEach(
            deed ->
                inOrder.put(
                    deed.timestamp,
                    cells -> {
                      cells
                          .keySet()
                          .removeIf(
                              place ->
                                  deed.intent.clears != null && deed.intent.clears.contains(place));
                      cells.putAll(deed.cells);
                    }));
    Map<Place, String> expected = new TreeMap<>();
    inOrder.values().forEach(write -> write.accept(expected));
    Map<Place, String> shown = new TreeMap<>();
    rules.table.shown().forEach((place, version) -> shown.put(place, version.getValue()));
    assertThat(shown).as("the table, against its writes in order").isEqualTo(expected);
  }

  /** Takes one cell from a write that verify has just passed. */
  private void loseACell() throws IOException {
    List<Map.Entry<Deed, Place>> cells = provedCells();
    while (cells.isEmpty()) {
      run(newLoad(null), false);
      cells = provedCells();
    }
    Map.Entry<Deed, Place> lost = pick(cells);
    log.add("lose " + lost);
    stage.run("verify --load-id " + lost.getKey().id).ok();
    stage.deleteCell(lost.getValue());
    rules.table = stage.read();
    assertThat(stage.run("verify --load-id " + lost.getKey().id).exit)
        .isEqualTo(rules.verify(lost.getKey()))
        .isNotZero();
  }

  private List<Map.Entry<Deed, Place>> provedCells() {
    return rules.deeds.stream()
        .filter(deed -> rules.verify(deed) == 0)
        .flatMap(
            deed ->
                deed.cells.keySet().stream()
                    .filter(place -> !rules.isClearedLater(deed, place, false))
                    .map(place -> Map.entry(deed, place)))
        .collect(toList());
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

package io.saltload.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.saltload.internal.key.TimeWindow;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A backfill over a file for each day, in which some records are filed under another day. */
final class BackfillOrder extends Order {
  private static final DateTimeFormatter SUFFIX =
      DateTimeFormatter.ofPattern("'-'yyyyMMdd'T'HHmm").withZone(ZoneOffset.UTC);

  private final boolean replace;
  private final boolean pattern;
  private final int windowsADay;
  private final List<List<Datum>> days = new ArrayList<>();
  private final Map<Integer, Model.Write> latest = new HashMap<>();
  private int version;

  BackfillOrder(String name, File root, Random random) throws IOException {
    super(name, root);
    replace = random.nextBoolean();
    pattern = random.nextInt(4) > 0;
    windowsADay = random.nextInt(3) == 0 ? 2 : 1;
    IntStream.range(0, Datum.DAYS).forEach(day -> days.add(List.of()));
    for (int day = 0; day < Datum.DAYS; day++) {
      deliver(day, random);
    }
  }

  /** Only a correction over a pattern says what becomes of a changed file's old records. */
  boolean takesNewFiles() {
    return replace && pattern;
  }

  void deliver(int day, Random random) throws IOException {
    days.set(day, new ArrayList<>());
    String value = name + "." + version++;
    for (int tries = 0;
        tries < 4
            || days.get(day).stream()
                .noneMatch(datum -> (datum.millis - Sample.START) / Datum.DAY == day);
        tries++) {
      int slot = random.nextInt(3) == 0 ? random.nextInt(Datum.SLOTS) : 4 * day + random.nextInt(4);
      Datum datum = Datum.draw(random, slot, "v", value);
      if (days.stream().flatMap(List::stream).noneMatch(other -> other.key().equals(datum.key()))) {
        days.get(day).add(datum);
      }
    }
    Sample.write(folder, "2024-01-0" + (day + 1) + ".csv", Datum.csv("v", days.get(day)));
  }

  @Override
  List<String> words() {
    List<String> words =
        Run.words(
            "backfill --input % --time t --from % --to % --every % "
                + (pattern ? "" : "--allow-empty"),
            folder.toURI() + (pattern ? "{yyyy-MM-dd}.csv" : ""),
            iso(Datum.timeOf(0)),
            iso(Datum.timeOf(Datum.SLOTS)),
            windowsADay == 1 ? "1d" : "12h");
    words.addAll(replace ? List.of("--replace") : List.of("--load-id", name));
    return words;
  }

  private TimeWindow span(int window) {
    long length = Datum.DAY / windowsADay;
    return new TimeWindow(Sample.START + window * length, Sample.START + (window + 1) * length);
  }

  private IntStream windows() {
    return IntStream.range(0, Datum.DAYS * windowsADay);
  }

  @Override
  Model.Write writeFor(JsonObject load) {
    int window =
        windows()
            .filter(
                i ->
                    replace
                        ? load.get("from").getAsString().equals(iso(span(i).from()))
                        : load.get("loadId")
                            .getAsString()
                            .endsWith(SUFFIX.format(Instant.ofEpochMilli(span(i).from()))))
            .findFirst()
            .orElseThrow();
    Model.Write write =
        new Model.Write(
            cellsOf(window), replace ? Datum.cellsIn(span(window), null) : cell -> false);
    latest.put(window, write);
    return write;
  }

  /** A plain load over a pattern leaves a stray record to the nearest window of its file. */
  private Map<String, String> cellsOf(int window) {
    List<Datum> taken = new ArrayList<>();
    for (int day = 0; day < Datum.DAYS; day++) {
      for (Datum datum : days.get(day)) {
        int own = windows().filter(i -> span(i).contains(datum.millis)).findFirst().orElseThrow();
        int nearest = Math.max(day * windowsADay, Math.min((day + 1) * windowsADay - 1, own));
        if (window == (pattern && !replace ? nearest : own)) {
          taken.add(datum);
        }
      }
    }
    return Datum.cellsOf(taken.stream());
  }

  @Override
  void requireAllPlanned() {
    windows()
        .forEach(
            window ->
                assertThat(latest.get(window))
                    .as("the latest write of window %d", window)
                    .matches(write -> write != null && write.cells.equals(cellsOf(window))));
  }

  @Override
  public String toString() {
    return name
        + (replace ? " replaces" : " backfills")
        + " in "
        + Datum.DAYS * windowsADay
        + " windows"
        + (pattern ? " by pattern " : " ")
        + days;
  }
}

package io.saltload.stored;

import static io.saltload.stored.Fixture.FIRST;
import static io.saltload.stored.Fixture.SECOND;
import static java.util.stream.Collectors.joining;

import io.saltload.testing.Driver;
import io.saltload.testing.Faults;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the earlier commits did to make each fixture. Only {@code .ci/fixtures} runs this. */
class FixtureScripts {
  /** Sets the clocks back, so that no machine that runs the tests finds cells from its future. */
  private static final long SKEW =
      Instant.parse("2025-01-01T00:00:00Z").toEpochMilli() - System.currentTimeMillis();

  private static final String TABLE = "--id id --buckets " + Fixture.BUCKETS + " --regions 2";
  private static final String LOAD = "load --time t --id id --input @";
  private static final List<String> IDS = List.of("a", "b", "c");

  @BeforeAll
  static void setHBasesClockBack() {
    EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() + SKEW);
  }

  private static Recording record(String commit, String name) throws IOException {
    return new Recording(commit, Driver.ofCommit(commit, SKEW), name);
  }

  /** Returns a record of each id for these hours of these days in January 2024. */
  private static String csv(List<Integer> days, List<Integer> hours, int value) {
    StringBuilder csv = new StringBuilder("t,id,v\n");
    for (int day : days) {
      for (int hour : hours) {
        for (String id : IDS) {
          csv.append(
              String.format(Locale.ROOT, "2024-01-%02dT%02d:00:00Z,%s,%d\n", day, hour, id, value));
        }
      }
    }
    return csv.toString();
  }

  /** Returns a record on the first day for each {@code id=value}. */
  private static String values(String... records) {
    return Arrays.stream(records)
        .map(record -> "2024-01-01T08:00:00Z," + record.replace('=', ',') + "\n")
        .collect(joining("", "t,id,v\n", ""));
  }

  private static String day(int day) {
    return String.format(Locale.ROOT, " --from 2024-01-%02d --to 2024-01-%02d", day, day + 1);
  }

  /** Every write leaves rows that no later one touches, and all but the first displace some. */
  @ParameterizedTest
  @CsvSource({
    FIRST + ", time-first, --id id",
    FIRST + ", hashed-ids,",
    FIRST + ", no-layout, --id id",
    SECOND + ", time-first, --id id",
    SECOND + ", id-first, --id id --key-order id-first",
    SECOND + ", packed, --id id --cells packed",
    SECOND + ", typed, --id id --types v=int",
    SECOND + ", hashed-ids,",
    SECOND + ", no-layout, --id id"
  })
  void layouts(String commit, String name, @Nullable String layout) throws IOException {
    String options = layout == null ? "" : " " + layout;
    Recording old = record(commit, name);
    if (name.equals("no-layout")) {
      old.createWithoutLayout();
    } else {
      old.create("--regions 2 --buckets " + Fixture.BUCKETS + options);
    }
    String load = "load --time t" + options + " --input @";
    old.file("a.csv", csv(List.of(1, 2, 3), List.of(1, 2), 10) + "never,a,10\n")
        .run(load + "a.csv --max-rejects 1");
    old.file("b.csv", csv(List.of(1, 2), List.of(2, 3), 20)).run(load + "b.csv --load-id named");
    old.file("c.csv", csv(List.of(1), List.of(3, 4), 30)).run(load + "c.csv --replace" + day(1));
    if (commit.equals(SECOND)) {
      old.run("delete --from 2024-01-02 --to 2024-01-02T02:30");
      String mistake =
          old.file("d.csv", csv(List.of(3), List.of(2, 3), 40))
              .run(load + "d.csv --replace --from 2024-01-03T02:00 --to 2024-01-04");
      old.run("undo --load-id " + mistake);
    }
    old.store();
  }

  @ParameterizedTest
  @ValueSource(strings = {FIRST, SECOND})
  void backfill(String commit) throws IOException {
    Recording old = record(commit, "backfill").create(TABLE);
    old.file("2024-01-01.csv", csv(List.of(1), List.of(1, 2), 10))
        .file("2024-01-02.csv", csv(List.of(2), List.of(1, 2), 20))
        .run(
            "backfill --time t --id id --input @{yyyy-MM-dd}.csv --from 2024-01-01 --to"
                + " 2024-01-03");
    old.store();
  }

  @ParameterizedTest
  @ValueSource(strings = {FIRST, SECOND})
  void knownFiles(String commit) throws IOException {
    Recording old = record(commit, "known-files").create(TABLE);
    String load = LOAD + (commit.equals(SECOND) ? " --only-new" : "");
    old.file("a.csv", values("a=1")).run(load);
    if (commit.equals(SECOND)) {
      old.file("b.csv", values("b=1")).run(load);
    }
    old.store();
  }

  @Test
  void takenBack() throws IOException {
    Recording old = record(SECOND, "taken-back").create(TABLE);
    old.file("a.csv", csv(List.of(1, 2, 3, 4), List.of(1, 2), 10)).run(LOAD + "a.csv");
    old.run("undo --load-id " + old.run("delete --id-value b" + day(1)));
    old.file("b.csv", csv(List.of(2), List.of(2, 3), 20));
    old.run("undo --load-id " + old.run(LOAD + "b.csv"));
    old.file("c.csv", csv(List.of(3), List.of(2, 3), 30))
        .kill("after build", LOAD + "c.csv --load-id cancelled");
    old.run("undo --load-id cancelled");
    old.store();
  }

  @Test
  void cleaned() throws IOException {
    Recording old = record(SECOND, "cleaned").create(TABLE);
    old.file("a.csv", csv(List.of(1), List.of(1, 2), 10)).run(LOAD + "a.csv");
    old.run("clean --older-than 0s");
    old.file("b.csv", csv(List.of(2), List.of(1, 2), 20)).run(LOAD + "b.csv");
    old.store();
  }

  @Test
  void twoLoads() throws IOException {
    Recording old = record(SECOND, "two-loads").create(TABLE);
    old.file("a.csv", csv(List.of(1), List.of(1, 2), 10)).run(LOAD + "a.csv");
    old.file("b.csv", csv(List.of(1), List.of(2, 3, 4), 20)).run(LOAD + "b.csv");
    old.store();
  }

  /**
   * Returns a table with eight days of rows, so that each unfinished write has a day of its own.
   */
  private static Recording eightDays(String commit, String name) throws IOException {
    Recording old = record(commit, name).create(TABLE);
    old.file("base.csv", csv(List.of(1, 2, 3, 4, 5, 6, 7, 8), List.of(1, 2, 3), 10))
        .run(LOAD + "base.csv");
    return old;
  }

  private static String loadOf(Recording old, int day, boolean replace) throws IOException {
    old.file(day + ".csv", csv(List.of(day), List.of(3, 4, 5), 20));
    return LOAD + day + ".csv" + (replace ? " --replace" + day(day) : "");
  }

  @ParameterizedTest
  @CsvSource({FIRST + ", loads", FIRST + ", replaces", SECOND + ", loads", SECOND + ", replaces"})
  void unfinishedLoads(String commit, String kind) throws IOException {
    Recording old = eightDays(commit, "unfinished-" + kind);
    boolean replace = kind.equals("replaces");
    old.kill("before build", loadOf(old, 1, replace));
    old.kill("after build", loadOf(old, 2, replace));
    old.stopHalfWay(Faults.Operation.BULK_LOAD, 0, loadOf(old, 3, replace));
    old.kill("after commit", loadOf(old, 4, replace));
    old.kill("after verify", loadOf(old, 5, replace));
    if (replace) {
      old.stopHalfWay(Faults.Operation.DELETE, 4, loadOf(old, 6, true));
      old.kill("after replace", loadOf(old, 7, true));
    }
    old.storeWithOutcome();
  }

  @Test
  void unfinishedDeletes() throws IOException {
    Recording old = eightDays(SECOND, "unfinished-deletes");
    old.kill("after plan", "delete" + day(1));
    old.kill("after save", "delete --id-value b" + day(2));
    old.stopHalfWay(Faults.Operation.DELETE, 6, "delete" + day(3));
    old.kill("after delete", "delete" + day(4));
    old.storeWithOutcome();
  }

  @Test
  void unfinishedUndos() throws IOException {
    Recording old = eightDays(SECOND, "unfinished-undos");
    old.kill("after record", "undo --load-id " + old.run(loadOf(old, 1, false)));
    old.stopHalfWay(Faults.Operation.DELETE, 4, "undo --load-id " + old.run(loadOf(old, 2, true)));
    old.kill("after restore", "undo --load-id " + old.run(loadOf(old, 3, true)));
    old.kill("after record", "undo --load-id " + old.run("delete" + day(4)));
    // An undo takes a timestamp, records itself, marks its target, and only then is committing.
    old.stopAfterRecording(2, "undo --load-id " + old.run(loadOf(old, 5, false)));
    old.stopAfterRecording(3, "undo --load-id " + old.run(loadOf(old, 6, false)));
    old.storeWithOutcome();
  }

  @ParameterizedTest
  @ValueSource(strings = {"built-before-replace", "brought-back"})
  void aBuildThatAReplaceOvertook(String name) throws IOException {
    Recording old = record(FIRST, name).create(TABLE);
    old.file("early.csv", values("a=1", "b=1")).kill("after build", LOAD + "early.csv");
    old.file("fix.csv", values("a=2")).run(LOAD + "fix.csv --replace" + day(1));
    if (name.equals("brought-back")) {
      old.run(LOAD + "early.csv");
    }
    old.store();
  }

  @Test
  void builtReplace() throws IOException {
    Recording old = record(FIRST, "built-replace").create(TABLE);
    old.file("earlier.csv", values("a=1", "b=1"))
        .kill("after build", LOAD + "earlier.csv --replace" + day(1));
    old.store();
  }

  @Test
  void overwrittenReplace() throws IOException {
    Recording old = record(FIRST, "overwritten-replace").create(TABLE);
    old.file("a.csv", values("a=1")).run(LOAD + "a.csv --replace" + day(1));
    old.file("b.csv", values("a=2")).run(LOAD + "b.csv");
    old.store();
  }

  @Test
  void stampedAhead() throws IOException {
    long skew = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli() - System.currentTimeMillis();
    Recording old = new Recording(FIRST, Driver.ofCommit(FIRST, skew), "stamped-ahead");
    old.create(TABLE).file("ahead.csv", values("a=ahead")).run(LOAD + "ahead.csv");
    old.store();
  }

  @Test
  void sharedFile() throws IOException {
    Recording old = record(FIRST, "shared-file").create(TABLE);
    old.file("2024-01-01.csv", values("a=1", "b=1"))
        .run(
            "backfill --time t --id id --input @{yyyy-MM-dd}.csv --every 12h --parallel 1"
                + day(1));
    old.store();
  }

  @Test
  void namedFolder() throws IOException {
    Recording old = record(FIRST, "named-folder").create("--buckets 2 --regions 1");
    old.file("site=a/a.csv", ",t,v\n0,01-DEC-99,1\n")
        .run("load --input @site=a/a.csv --time t --time-format dd-MMM-yy --force --columns v");
    old.store();
  }

  @Test
  void verifiedReplace() throws IOException {
    Recording old = record(FIRST, "verified-replace").create(TABLE);
    old.file("first.csv", values("a=1", "b=1")).run(LOAD + "first.csv --mode put");
    old.file("fix.csv", values("b=2", "c=2"))
        .kill("after verify", LOAD + "fix.csv --replace" + day(1));
    old.store();
  }

  /** The starts of the seeded histories: a load and a replace on their grid of six hours. */
  @ParameterizedTest
  @CsvSource({
    "0, after build, ",
    "1, after commit, after build",
    "2, , after verify",
    "3, before build, after commit",
    "4, after verify, after replace",
    "5, ,"
  })
  void historyStarts(int number, @Nullable String loadDies, @Nullable String replaceDies)
      throws IOException {
    Recording old =
        record(FIRST, "history-" + number).create(TABLE + " --versions " + (1 + 2 * (number % 2)));
    old.file("c0/in.csv", csv(List.of(1, 2), List.of(0, 12), 10).replaceAll(".*,c,.*\n", ""));
    old.file("c1/in.csv", csv(List.of(1), List.of(6, 12), 20).replaceAll(".*,[bc],.*\n", ""));
    runOrKill(old, loadDies, LOAD + "c0");
    runOrKill(old, replaceDies, LOAD + "c1 --replace" + day(1));
    old.store();
  }

  private static void runOrKill(Recording old, @Nullable String moment, String line) {
    if (moment == null) {
      old.run(line);
    } else {
      old.kill(moment, line);
    }
  }
}

package io.saltload.write;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.FrameLoad;
import io.saltload.cli.MemoryCommands;
import io.saltload.job.Progress;
import io.saltload.testing.At;
import io.saltload.testing.MemoryFeed;
import io.saltload.testing.Run;
import io.saltload.testing.memory.EffectHook;
import io.saltload.testing.memory.MemoryFrame;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The write protocol with a DataFrame for its input, and no Spark. */
class FrameLoadTest {
  private static final String WINDOW = " from=2024-01-01T00:00:00Z to=2024-01-01T12:00:00Z";

  private final MemoryFeed feed = new MemoryFeed();

  private Run write(FrameLoad.Mode mode, String options, String... rows) {
    return write(feed, Progress.SILENT, mode, options, List.of(rows));
  }

  private static Run write(
      MemoryFeed to, Progress progress, FrameLoad.Mode mode, String options, List<String> rows) {
    return MemoryCommands.write(
        to.cluster,
        progress,
        new MemoryFrame(3, rows),
        mode,
        "table=t time=t id=id buckets=2 " + options);
  }

  private Run append(String options, String... rows) {
    return write(FrameLoad.Mode.APPEND, options, rows);
  }

  private void kill(String moment, String options, String... rows) {
    assertThatThrownBy(
            () -> write(feed, At.dies(moment), FrameLoad.Mode.APPEND, options, List.of(rows)))
        .isInstanceOf(At.Death.class);
  }

  @Test
  void eachWriteWithoutANameIsANewOne() throws IOException {
    String first = append("", "01:00 a 1", "02:00 b 2").ok().text("loadId");
    feed.run("delete --id-value a").ok();
    Run again = append("", "01:00 a 1", "02:00 b -").ok();
    assertThat(again.text("loadId")).isNotEqualTo(first);
    assertThat(feed.rows()).containsExactly("01:00 a 1", "02:00 b");
    assertThat(feed.run("status").ok().out).contains("the DataFrame");
    feed.run("undo --load-id %", again.text("loadId")).ok();
    assertThat(feed.rows()).containsExactly("02:00 b 2");
  }

  @Test
  void aFinishedNameStandsOnlyForTheSameRows() throws IOException {
    append("load-id=n", "01:00 a 1", "02:00 b 2").ok();
    assertThat(append("load-id=n", "02:00 b 2", "01:00 a 1").ok().text("status"))
        .isEqualTo("already-loaded");
    assertThat(append("load-id=n", "01:00 a 1", "02:00 b 3").exits(2).text("error"))
        .contains("finished with other rows", "--force");
    assertThat(feed.rows()).containsExactly("01:00 a 1", "02:00 b 2");
    append("load-id=n force=true", "01:00 a 1", "02:00 b 3").ok();
    assertThat(feed.rows()).containsExactly("01:00 a 1", "02:00 b 3");
  }

  @Test
  void aKilledWriteResumesByTheIdThatStatusShows() throws IOException {
    kill("after commit", "", "01:00 a 1");
    String id = feed.run("status").ok().each("loads", "loadId").get(0);
    append("load-id=" + id, "01:00 a 1").ok();
    assertThat(feed.run("status").ok().each("loads", "state")).containsExactly("done");
  }

  @Test
  void otherRowsUnderAKilledNameNeverRevertALaterWrite() throws IOException {
    kill("after commit", "load-id=n", "01:00 a 1", "02:00 b 2");
    append("", "01:00 a corrected").ok();
    assertThat(append("load-id=n", "01:00 a 1", "02:00 b 3").exits(2).text("error"))
        .contains("later writes");
    assertThat(feed.rows()).containsExactly("01:00 a corrected", "02:00 b 2");
  }

  /** The DataFrame holds what the table lacks, as after an anti-join with it. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aDataFrameThatMayHaveReadUndoneRowsIsNotWritten(int left) throws IOException {
    String options = "load-id=n allow-empty=true";
    kill("after commit", options, "01:00 a 1", "02:00 b 2");
    assertThat(
            append(options, Collections.nCopies(left, "02:00 b 2").toArray(String[]::new))
                .exits(1)
                .text("error"))
        .contains("is undone", "make it anew");
    assertThat(feed.rows()).isEmpty();
    append(options, "01:00 a 1", "02:00 b 2").ok();
    assertThat(feed.rows()).hasSize(2);
  }

  @Test
  void rowsThatCannotBeTakenBackAreNotLeftUnsaid() {
    append("", "01:00 a 0").ok();
    kill("after commit", "load-id=n no-undo=true", "01:00 a 1");
    assertThat(append("load-id=n no-undo=true", "02:00 b 2").exits(2).text("error"))
        .contains("cannot be taken back", "--force");
  }

  @ParameterizedTest
  @ValueSource(strings = {"before build", "after build", "before commit"})
  void aTwinWithOtherRowsIsNeverVerifiedByTheFirst(String moment) throws IOException {
    At twin = new At(moment, () -> append("load-id=n", "01:00 a theirs").ok());
    write(feed, twin, FrameLoad.Mode.APPEND, "load-id=n", List.of("01:00 a mine")).exits(2);
    assertThat(feed.rows()).containsExactly("01:00 a theirs");
  }

  @Test
  void onlyAStatedWindowIsOverwritten() throws IOException {
    write(FrameLoad.Mode.ERROR_IF_EXISTS, "", "01:00 a 1", "13:00 a 2").ok();
    assertThat(write(FrameLoad.Mode.ERROR_IF_EXISTS, "", "02:00 b 2").exits(2).text("error"))
        .contains("exists", "append");
    write(FrameLoad.Mode.IGNORE, "", "02:00 b 2").exits(2);
    for (String half : List.of("", "from=2024-01-01", "id-value=a", WINDOW + " replace=false")) {
      assertThat(write(FrameLoad.Mode.OVERWRITE, half, "02:00 b 2").exits(2).text("error"))
          .contains("needs --from and --to");
    }
    write(FrameLoad.Mode.OVERWRITE, WINDOW).exits(5);
    write(FrameLoad.Mode.OVERWRITE, WINDOW + " allow-empty=true", "14:00 b 2").exits(5);
    assertThat(feed.rows()).containsExactly("01:00 a 1", "13:00 a 2");
    write(FrameLoad.Mode.OVERWRITE, WINDOW, "02:00 b 2").ok();
    assertThat(feed.rows()).containsExactly("02:00 b 2", "13:00 a 2");
    write(FrameLoad.Mode.OVERWRITE, WINDOW + " allow-empty=true").ok();
    assertThat(feed.rows()).containsExactly("13:00 a 2");
  }

  @Test
  void rejectsAndConflictsNameTheirRows() throws IOException {
    assertThat(append("", "01:00 a 1", "02:00 b 2", "soon c 3").exits(3).text("error"))
        .contains("the DataFrame, row 3", "soon");
    assertThat(append("", "01:00 a 1", "02:00 b 2", "01:00 a 3").exits(3).text("error"))
        .contains("the DataFrame, row 1 and the DataFrame, row 3");
    String rejects =
        append("max-rejects=1 on-conflict=last", "01:00 a 1", "01:00 a 3", "soon c 3")
            .ok()
            .text("rejects");
    assertThat(feed.cluster.fs().exists(new Path(rejects, "rows.jsonl"))).isTrue();
    assertThat(feed.rows()).containsExactly("01:00 a 3");
  }

  @Test
  void aRepeatedHourIsNeverPlacedByTheOrderOfRows() throws IOException {
    String[] rows =
        Stream.of("01:30", "02:00", "02:30", "02:00", "02:30", "03:00")
            .map(time -> "2024-10-27T" + time + " a " + time)
            .toArray(String[]::new);
    assertThat(append("zone=Europe/Berlin", rows).exits(3).text("error"))
        .contains("4 of 6", "has no order");
    append("zone=Europe/Berlin dst=in-order", rows).exits(2);
    append("zone=Europe/Berlin dst=later", rows).ok();
    assertThat(feed.rows())
        .containsExactly("01:00 a 02:00", "01:30 a 02:30", "02:00 a 03:00", "23:30 a 01:30");
  }

  @Test
  void anOptionThatWouldDoNothingIsRefused() {
    assertThat(append("only-new=true", "01:00 a 1").exits(2).text("error")).contains("no option");
    assertThat(append("loadid=n", "01:00 a 1").exits(2).text("error"))
        .contains("did you mean load-id?");
  }

  /** The application dies at any change, and comes back with the same rows or with others. */
  @Test
  void theTableHoldsTheRowsOfTheRunThatSaysVerified() throws IOException {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed);
      MemoryFeed own = new MemoryFeed();
      List<String> before = rowsOf(random);
      write(own, Progress.SILENT, FrameLoad.Mode.APPEND, "", before).ok();
      FrameLoad.Mode mode = random.nextBoolean() ? FrameLoad.Mode.APPEND : FrameLoad.Mode.OVERWRITE;
      String options =
          "load-id=n" + WINDOW + List.of("", " mode=put", " verify=files").get(random.nextInt(3));
      List<String> rows = rowsOf(random);
      List<String> taken = rows;
      Run last = null;
      for (int run = 0; last == null; run++) {
        taken = rows;
        rows = run == 0 || run > 2 || random.nextBoolean() ? rows : rowsOf(random);
        last = writeOrDie(own, run < 2 ? random.nextInt(120) : -1, mode, options, rows);
        last =
            run < 5 && last != null && last.exit == 1 && last.text("error").contains("is undone")
                ? null
                : last;
      }
      if (last.exit != 0) {
        assertThat(last.exits(2).text("error"))
            .as("seed %d", seed)
            .contains("has finished with other rows");
        rows = taken;
        // Any of the runs may be the one that finished.
        if (write(own, Progress.SILENT, mode, options, rows).exit != 0) {
          continue;
        }
      }
      Map<String, String> expected = new TreeMap<>();
      Stream.concat(mode == FrameLoad.Mode.APPEND ? before.stream() : Stream.empty(), rows.stream())
          .forEach(row -> expected.put(row.substring(0, 7), row.replace(" -", "")));
      assertThat(own.rows()).as("seed %d", seed).containsExactlyElementsOf(expected.values());
    }
  }

  private static @Nullable Run writeOrDie(
      MemoryFeed to, int effects, FrameLoad.Mode mode, String options, List<String> rows) {
    AtomicInteger left = new AtomicInteger(effects);
    to.cluster.onEffect(
        (moment, effect) -> {
          if (effects >= 0 && left.decrementAndGet() < 0) {
            throw new At.Death();
          }
        });
    try {
      return write(to, Progress.SILENT, mode, options, rows);
    } catch (At.Death killed) {
      return null;
    } finally {
      to.cluster.onEffect(EffectHook.NONE);
    }
  }

  private static List<String> rowsOf(Random random) {
    return IntStream.range(0, 6)
        .filter(hour -> hour == 0 || random.nextBoolean())
        .mapToObj(
            hour -> "0" + hour + ":00 a " + (random.nextInt(5) == 0 ? "-" : random.nextInt(100)))
        .collect(toList());
  }
}

package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import io.saltload.key.KeyLayout;
import io.saltload.key.TimeWindow;
import io.saltload.table.SplitPlan;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the build's HFiles, counts and rejects with a plain sort in memory. */
class BuildPropertyTest {
  private static final KeyLayout KEYS = new KeyLayout(100, List.of("id"));
  private static final List<String> PARTS =
      List.of("a", "é", ",", "\"", "\n", "\r\n", " ", "\n1704067200000,x,y\n");

  @TempDir File folder;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void rowsAndRejectsDoNotDependOnSplitSize(long seed) throws IOException {
    Random random = new Random(seed);
    boolean last = seed % 2 == 0;
    Map<String, Map<String, String>> rows = new TreeMap<>();
    List<String> rejects = new ArrayList<>();
    long outside = 0;
    for (String name : List.of("a.csv", "b.csv")) {
      StringBuilder csv = new StringBuilder("t,id,v\n");
      for (int i = 0; i < 300; i++) {
        long millis = Sample.START + random.nextInt(120);
        String id = "s" + random.nextInt(4);
        String value =
            random
                .ints(random.nextInt(4), 0, seed > 2 ? PARTS.size() : 4)
                .mapToObj(PARTS::get)
                .collect(joining());
        boolean bad = random.nextInt(25) == 0;
        if (bad) {
          rejects.add(name + ":" + (csv.toString().lines().count() + 1));
        } else if (millis >= Sample.START + 100) {
          outside++;
        } else {
          rows.merge(
              new String(KEYS.key(millis, List.of(id)), UTF_8),
              Map.of("d:t", "" + millis, "d:id", id, "d:v", value),
              (earlier, later) -> last ? later : earlier);
        }
        csv.append(bad ? "never" : millis)
            .append(',')
            .append(id)
            .append(",\"")
            .append(value.replace("\"", "\"\""))
            .append(List.of("\"\n", "\"\r\n", "\"\n\n").get(random.nextInt(3)));
      }
      Sample.write(folder, "in/" + name, csv.toString());
    }
    SplitPlan regions = SplitPlan.parse(List.of("20", "50-" + (Sample.START + 50), "77"));
    for (int splitBytes : new int[] {1 << 20, 3000, 900 + random.nextInt(200)}) {
      LocalBuild build =
          new LocalBuild(
              folder,
              folder + "/in",
              "--time t --id id --to % --on-conflict % --splits % -D % -D %",
              Sample.START + 100,
              last ? "last" : "first",
              String.join(",", regions.printed()),
              FileInputFormat.SPLIT_MAXSIZE + "=" + splitBytes,
              MRJobConfig.NUM_REDUCES + "=" + (1 + random.nextInt(5)));
      assertThat(build.rows).isEqualTo(rows);
      assertThat(build.reasons())
          .extracting(reason -> reason.substring(0, reason.indexOf(' ')))
          .isEqualTo(rejects);
      assertThat(List.of(build.counts.read, build.counts.loaded, build.counts.outsideWindow))
          .containsExactly(600L, (long) rows.size(), outside);
      assertThat(
              build.counts.loaded
                  + build.counts.duplicates
                  + build.counts.rejected
                  + build.counts.outsideWindow)
          .isEqualTo(600);
      for (List<String> keys : build.files) {
        assertThat(keys).isSorted();
        assertThat(keys.stream().map(key -> regions.regionOf(key.getBytes(UTF_8))).distinct())
            .hasSize(1);
      }
    }
  }

  @Test
  void aQuotedLineBreakSurvivesABoundaryAtEveryOffset() throws IOException {
    String csv = "t,v\n1704067200000,\"a\r\n1,\"\"\n\"\n1704067200001,b\n";
    URI file = Sample.write(folder, "a.csv", csv);
    for (int splitBytes = 1; splitBytes < csv.length(); splitBytes++) {
      LocalBuild build =
          new LocalBuild(
              folder, file, "--time t -D %", FileInputFormat.SPLIT_MAXSIZE + "=" + splitBytes);
      assertThat(build.column("d:v"))
          .as("splits of %d", splitBytes)
          .containsExactly("a\r\n1,\"\n", "b");
      assertThat(build.counts.read).isEqualTo(2);
    }
  }

  @Test
  void manyFlushesOfShuffledRowsMergeInOrder() throws Exception {
    Random random = new Random(7);
    List<Chunk> chunks = new ArrayList<>();
    SplitPlan partitions = SplitPlan.parse(List.of("33-" + (Sample.START + 500)));
    RowSorter sorter =
        new RowSorter(partitions, new Budget(400_000, 400_000, 10, 100_000), chunks::add);
    List<byte[]> rows = new ArrayList<>();
    for (int line = 0; line < 20_000; line++) {
      byte[] key = KEYS.key(Sample.START + random.nextInt(1000), List.of("s" + random.nextInt(11)));
      rows.add(
          ByteBuffer.allocate(PackedRow.headLength(key.length))
              .putShort((short) key.length)
              .put(key)
              .putInt(0)
              .putLong(line)
              .array());
      sorter.add(rows.get(line));
    }
    sorter.flush();
    for (Chunk chunk : chunks) {
      assertThat(chunk.rows()).isSortedAccordingTo(PackedRow::compare);
      assertThat(
              chunk.rows().stream().map(row -> partitions.regionOf(PackedRow.key(row))).distinct())
          .hasSize(1);
    }
    rows.sort(
        Comparator.comparing((byte[] row) -> new String(PackedRow.key(row), UTF_8))
            .thenComparingLong(PackedRow::linesBefore));
    assertThat(
            chunks.stream()
                .flatMap(chunk -> chunk.rows().stream())
                .sorted(PackedRow::compare)
                .collect(toList()))
        .isEqualTo(rows);
  }

  @Test
  void aTimelineKeepsEveryRowInItsBin() {
    long[] times = new Random(8).longs(5000, -5_000_000_000L, 90_000_000_000L).toArray();
    Timeline whole = new Timeline();
    for (int start = 0; start < times.length; start += 50) {
      Timeline part = new Timeline();
      Arrays.stream(times, start, start + 1 + start % 49).forEach(millis -> part.add(millis, 1));
      Arrays.stream(times, start + 1 + start % 49, start + 50)
          .forEach(millis -> whole.add(millis, 1));
      whole.add(part);
    }
    for (int bin = 0; bin < whole.bins(); bin++) {
      TimeWindow span = new TimeWindow(whole.start(bin), whole.start(bin + 1));
      assertThat(whole.rows(bin)).isEqualTo(Arrays.stream(times).filter(span::contains).count());
    }
    assertThat(whole.bins()).isBetween(100, 401);
  }
}

package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.cli.LocalBuild;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Json;
import io.saltload.proof.Timeline;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.CompressorStream;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the build's HFiles, counts and rejects with a plain sort in memory. */
@Tag("slow")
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

  @ParameterizedTest
  @ValueSource(ints = {3, 40})
  void manyChunksGiveEachRegionOneFile(int count) throws IOException {
    Map<String, Map<String, String>> rows = new TreeMap<>();
    StringBuilder csv = new StringBuilder("t,id\n");
    for (long millis = Sample.START; millis < Sample.START + 10_000; millis++) {
      csv.append(millis).append(",s\n");
      rows.put(
          new String(KEYS.key(millis, List.of("s")), UTF_8),
          Map.of("d:t", "" + millis, "d:id", "s"));
    }
    SplitPlan regions = SplitPlan.bySalts(100, count);

    LocalBuild build =
        new LocalBuild(
            folder,
            Sample.write(folder, "a.csv", csv.toString()),
            "--time t --id id --splits % -D %",
            String.join(",", regions.printed()),
            MRJobConfig.NUM_REDUCES + "=1");

    assertThat(build.rows).isEqualTo(rows);
    assertThat(build.files)
        .containsExactlyInAnyOrderElementsOf(
            rows.keySet().stream()
                .collect(groupingBy(key -> regions.regionOf(key.getBytes(UTF_8))))
                .values());
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void runsOfRowsWithTheSameColumnsKeepTheirCells(long seed) throws IOException {
    Random random = new Random(seed);
    KeyLayout keys = new KeyLayout(1, List.of("id"));
    Map<String, Map<String, String>> rows = new TreeMap<>();
    StringBuilder lines = new StringBuilder();
    for (int run = 0; run < 12; run++) {
      int columns = new int[] {1, 7, 40, 2500}[run % 4];
      int longest = new int[] {3, 20, 3000}[columns > 7 ? run % 2 : run % 3];
      for (int left = 1 + random.nextInt(1 + 5000 / (columns + 6)); left > 0; left--) {
        long millis = Sample.START + rows.size();
        Map<String, String> record = new TreeMap<>(Map.of("t", "" + millis, "id", "s"));
        for (int column = 0; column < columns; column++) {
          record.put(
              "c" + (run / 2 + column),
              random
                  .ints(1 + random.nextInt(longest), 'a', 'z')
                  .mapToObj(Character::toString)
                  .collect(joining()));
        }
        lines.append(Json.write(record)).append('\n');
        Map<String, String> cells = new TreeMap<>();
        record.forEach((name, value) -> cells.put("d:" + name, value));
        rows.put(new String(keys.key(millis, List.of("s")), UTF_8), cells);
      }
    }

    LocalBuild build =
        new LocalBuild(
            folder,
            Sample.write(folder, "a.jsonl", lines.toString()),
            "--time t --id id --buckets 1 --splits % -D %",
            "00-" + (Sample.START + 100),
            HConstants.HREGION_MAX_FILESIZE + "=100000");

    assertThat(build.rows).isEqualTo(rows);
    assertThat(build.files).as("a new file once one is full").hasSizeGreaterThan(2);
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
  void aCellThatChangesInTheShuffleFailsTheBuild() throws IOException {
    URI file = Sample.write(folder, "a.csv", "t,v\n1704067200000,fragile\n");

    assertThatThrownBy(
            () ->
                new LocalBuild(
                    folder,
                    file,
                    "--time t -D % -D %",
                    MRJobConfig.MAP_OUTPUT_COMPRESS + "=true",
                    MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC + "=" + Garbling.class.getName()))
        .hasMessageContaining("changed between the mappers and the reducers");
  }

  /** Changes one word before the shuffle's own checksum has seen it, as bad memory would. */
  public static final class Garbling extends DefaultCodec {
    @Override
    public CompressionOutputStream createOutputStream(OutputStream out, Compressor compressor) {
      return new CompressorStream(out, compressor) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          String text = new String(bytes, offset, length, StandardCharsets.ISO_8859_1);
          super.write(
              text.replace("fragile", "Fragile").getBytes(StandardCharsets.ISO_8859_1), 0, length);
        }
      };
    }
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

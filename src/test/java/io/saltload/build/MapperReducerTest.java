package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.build.shuffle.Chunk;
import io.saltload.build.shuffle.RangePartitioner;
import io.saltload.build.shuffle.ShuffleMemory;
import io.saltload.cli.LocalBuild;
import io.saltload.input.ColumnChoice;
import io.saltload.input.FileSlice;
import io.saltload.input.InputFiles;
import io.saltload.input.InputOptions;
import io.saltload.input.InputSample;
import io.saltload.input.SourceFile;
import io.saltload.input.SourceOpener;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mrunit.mapreduce.MapDriver;
import org.apache.hadoop.mrunit.mapreduce.ReduceDriver;
import org.apache.hadoop.mrunit.types.Pair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapperReducerTest {
  @TempDir File folder;
  private Configuration conf;
  private InputSample sample;
  private RowRules rules;
  private ShuffleMemory memory = new ShuffleMemory(1 << 28, 1 << 28, 1, 1);

  private void plan(String csv, RowOptions.OnConflict onConflict, Configuration taskConf)
      throws IOException {
    conf = LocalBuild.conf();
    InputOptions input = new InputOptions();
    input.timeColumns = List.of("t");
    RowOptions options = new RowOptions();
    options.onConflict = onConflict;
    sample =
        new InputSample(
            new SourceOpener(conf, input, ColumnChoice.ALL),
            new InputFiles(conf, List.of(Sample.write(folder, "a.csv", csv).toString())).files());
    rules =
        new RowRules(
            conf,
            input,
            options,
            TableLayout.create(new KeyLayout(100, List.of("id"))),
            Set.of("d"),
            sample);
    SplitPlan regions = SplitPlan.bySalts(100, 10);
    Json.store(taskConf, new BuildSpec(1, regions, regions, memory));
    Json.store(taskConf, new ReadSpec(rules, sample.heads.sources()));
  }

  private TaskFiles files() throws IOException {
    return new TaskFiles(conf, new Path(folder.toURI()));
  }

  private List<Pair<BytesWritable, Chunk>> map(String csv) throws IOException {
    MapDriver<NullWritable, Text, BytesWritable, Chunk> driver =
        MapDriver.newMapDriver(
            new SaltingMapper() {
              @Override
              TaskFiles files(Mapper<NullWritable, Text, BytesWritable, Chunk>.Context context)
                  throws IOException {
                return MapperReducerTest.this.files();
              }
            });
    plan(csv, RowOptions.OnConflict.FAIL, driver.getConfiguration());
    SourceFile file = sample.heads.files().get(0);
    return driver
        .withInput(
            NullWritable.get(), new Text(Json.write(FileSlice.whole(file, sample.heads.of(file)))))
        .run();
  }

  private ReduceDriver<BytesWritable, Chunk, NullWritable, Chunk> reducer(
      String csv, RowOptions.OnConflict onConflict) throws IOException {
    ReduceDriver<BytesWritable, Chunk, NullWritable, Chunk> driver =
        ReduceDriver.newReduceDriver(
            new MergingReducer() {
              @Override
              TaskFiles files(Reducer<BytesWritable, Chunk, NullWritable, Chunk>.Context context)
                  throws IOException {
                return MapperReducerTest.this.files();
              }
            });
    plan(csv, onConflict, driver.getConfiguration());
    return driver;
  }

  private List<String> describe(List<? extends Pair<?, Chunk>> output) {
    return output.stream()
        .flatMap(pair -> pair.getSecond().rows().stream())
        .map(row -> new String(RowBytes.key(row), UTF_8) + "@" + RowBytes.linesBefore(row))
        .collect(toList());
  }

  @Test
  void theMapperSaltsSortsAndCounts() throws IOException {
    List<Pair<BytesWritable, Chunk>> output =
        map("t,id\n1357020000000,EWR\n1700000000000,s1\nsoon,x\n-1,a\n");
    assertThat(describe(output))
        .containsExactly(
            "00--99999999999999-a@3", "07-1700000000000-s1@1", "99-1357020000000-EWR@0");
    assertThat(output)
        .allSatisfy(pair -> assertThat(pair.getFirst()).isEqualTo(pair.getSecond().head()));
    List<Long> counts = new ArrayList<>();
    files()
        .readAll(
            MapReport.PREFIX,
            MapReport.class,
            report -> counts.addAll(List.of(report.counts.read, report.counts.rejected)));
    assertThat(counts).containsExactly(4L, 1L);
  }

  @ParameterizedTest
  @CsvSource({"FIRST,0", "LAST,3"})
  void theReducerMergesOverlappingChunksAndKeepsOneRowAKey(
      RowOptions.OnConflict onConflict, int keptLine) throws IOException {
    String csv =
        "t,id,v\n1700000000000,s1,a\n1700000000000,s1,a\n1357020000000,EWR,x\n1700000000000,s1,b\n";
    List<byte[]> rows =
        map(csv).stream().flatMap(pair -> pair.getSecond().rows().stream()).collect(toList());
    ReduceDriver<BytesWritable, Chunk, NullWritable, Chunk> driver = reducer(csv, onConflict);
    for (Chunk chunk :
        List.of(
            new Chunk(List.of(rows.get(0), rows.get(3))),
            new Chunk(List.of(rows.get(1), rows.get(2))))) {
      driver.addInput(chunk.head(), List.of(chunk));
    }
    assertThat(describe(driver.run()))
        .containsExactly("07-1700000000000-s1@" + keptLine, "99-1357020000000-EWR@2");
    List<Long> counts = new ArrayList<>();
    files()
        .readAll(
            ReduceReport.PREFIX,
            ReduceReport.class,
            report -> counts.addAll(List.of(report.counts.duplicates, report.counts.conflicts)));
    assertThat(counts).containsExactly(2L, 1L);
  }

  @Test
  void manyFlushesOfShuffledRowsMergeInOrder() throws Exception {
    Random random = new Random(7);
    StringBuilder csv = new StringBuilder("t,id\n");
    Map<String, Integer> firstLines = new TreeMap<>();
    for (int line = 0; line < 20_000; line++) {
      long millis = Sample.START + random.nextInt(1000);
      String id = "s" + random.nextInt(11);
      csv.append(millis).append(',').append(id).append('\n');
      firstLines.putIfAbsent(
          new String(new KeyLayout(100, List.of()).key(millis, List.of(id)), UTF_8), line);
    }
    memory = new ShuffleMemory(4_000_000, 4_000_000, 1, 1_000_000);
    List<Pair<BytesWritable, Chunk>> chunks = new ArrayList<>(map(csv.toString()));
    assertThat(describe(chunks))
        .as("chunks that overlap")
        .isNotEqualTo(describe(chunks).stream().sorted().collect(toList()));
    chunks.sort((a, b) -> new Chunk.HeadOrder().compare(a.getFirst(), b.getFirst()));
    ReduceDriver<BytesWritable, Chunk, NullWritable, Chunk> driver =
        reducer(csv.toString(), RowOptions.OnConflict.FIRST);
    chunks.forEach(chunk -> driver.addInput(chunk.getFirst(), List.of(chunk.getSecond())));

    assertThat(describe(driver.run()))
        .isEqualTo(
            firstLines.entrySet().stream()
                .map(row -> row.getKey() + "@" + row.getValue())
                .collect(toList()));
  }

  @Test
  void openChunksStayWithinTheReducersShareHoweverOftenAMapperFlushes() {
    ShuffleMemory budget = new ShuffleMemory(1 << 28, 1 << 28, 500, 1 << 28);
    assertThat(500 * LongStream.rangeClosed(1, 1_000_000).map(budget::chunkBytes).sum())
        .isBetween(1L << 24, 1L << 25);
  }

  @Test
  void reducersFollowTheInputsSizeAndNotTheRegionCount() {
    Configuration yarn = new Configuration();
    yarn.set(MRConfig.FRAMEWORK_NAME, "yarn");
    SplitPlan thousand = SplitPlan.bySaltsAndTimes(100, 1000, LongStream.range(0, 100).toArray());
    assertThat(RangePartitioner.plan(yarn, thousand, 100, 1 << 20).regions()).isEqualTo(1);
    assertThat(RangePartitioner.plan(yarn, thousand, 100, 1L << 42).regions()).isEqualTo(1000);
    assertThat(RangePartitioner.plan(yarn, SplitPlan.bySalts(100, 1), 100, 1L << 42).regions())
        .isEqualTo(100);
  }
}

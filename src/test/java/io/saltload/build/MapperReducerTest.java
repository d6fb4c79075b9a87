package io.saltload.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import io.saltload.input.InputFiles;
import io.saltload.input.InputOptions;
import io.saltload.input.Piece;
import io.saltload.input.SourceFile;
import io.saltload.input.Survey;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import io.saltload.key.KeyLayout;
import io.saltload.table.SplitPlan;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
  private Survey survey;
  private RowRules rules;

  private void plan(String csv, RowOptions.OnConflict onConflict, Configuration taskConf)
      throws IOException {
    conf = LocalBuild.conf();
    InputOptions input = new InputOptions();
    input.timeColumns = List.of("t");
    RowOptions options = new RowOptions();
    options.onConflict = onConflict;
    survey =
        new Survey(
            conf,
            input,
            new InputFiles(conf, List.of(Sample.write(folder, "a.csv", csv).toString())).files());
    rules = new RowRules(conf, input, options, new KeyLayout(100, List.of("id")), survey);
    SplitPlan regions = SplitPlan.bySalts(100, 10);
    Json.store(taskConf, new BuildSpec(1, regions, regions, new Budget(1 << 28, 1 << 28, 1, 1)));
    Json.store(taskConf, new ReadSpec(rules, survey.dialects()));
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
    SourceFile file = survey.files().get(0);
    return driver
        .withInput(
            NullWritable.get(), new Text(Json.write(Piece.whole(file, survey.preamble(file)))))
        .run();
  }

  private List<String> describe(List<? extends Pair<?, Chunk>> output) {
    return output.stream()
        .flatMap(pair -> pair.getSecond().rows().stream())
        .map(row -> new String(PackedRow.key(row), UTF_8) + "@" + PackedRow.linesBefore(row))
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
  void openChunksStayWithinTheReducersShareHoweverOftenAMapperFlushes() {
    Budget budget = new Budget(1 << 28, 1 << 28, 500, 1 << 28);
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

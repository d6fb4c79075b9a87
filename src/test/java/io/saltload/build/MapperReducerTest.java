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
import io.saltload.input.InputSample;
import io.saltload.input.files.InputFiles;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.ColumnChoice;
import io.saltload.input.record.InputOptions;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SourceOpener;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.CellFormat;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.internal.layout.TableLayout;
import io.saltload.job.HFileCells;
import io.saltload.job.Json;
import io.saltload.job.MapReduceTask;
import io.saltload.ledger.Counts;
import io.saltload.testing.Sample;
import io.saltload.testing.WithoutHBase;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskType;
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
    input.timeFormats = List.of("epoch-millis");
    RowOptions options = new RowOptions();
    options.onConflict = onConflict;
    sample =
        new InputSample(
            new SourceOpener(conf, input, ColumnChoice.ALL),
            new InputFiles(conf, List.of(Sample.write(folder, "a.csv", csv).toString())).files(),
            List.of());
    rules =
        new RowRules(
            conf,
            input,
            options,
            TableLayout.create(new KeyLayout(100, List.of("id")), CellFormat.COLUMNS),
            Set.of("d"),
            List.of(),
            sample);
    SplitPlan regions = SplitPlan.bySalts(100, 10);
    TableDescriptor table =
        TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
            .build();
    Json.store(
        taskConf,
        new HFileJob(
            new InputRecords(sample.heads, rules),
            table,
            HFileWriter.ROWS.rowwiseIn(table, conf),
            1,
            regions,
            regions,
            memory,
            new int[1],
            Extras.NONE));
    conf.getValByRegex("^fs\\.file\\.").forEach(taskConf::set);
  }

  private Path output() {
    return new Path(new File(folder, "output").toURI());
  }

  private <T> T report(TaskType stage, Class<T> type) throws IOException {
    return Json.read(FileSystem.getLocal(conf), MapReduceTask.reportIn(output(), stage, 0), type);
  }

  private List<Pair<BytesWritable, Chunk>> map(String csv) throws IOException {
    MapDriver<IntWritable, Text, BytesWritable, Chunk> driver =
        MapDriver.newMapDriver(
            new SaltingMapper() {
              @Override
              Path folder(Mapper<IntWritable, Text, BytesWritable, Chunk>.Context context) {
                return output();
              }
            });
    plan(csv, RowOptions.OnConflict.FAIL, driver.getConfiguration());
    SourceFile file = sample.heads.files().get(0);
    InputSlice[] slices = {InputSlice.whole(file, sample.heads.of(file))};
    return driver.withInput(new IntWritable(0), new Text(Json.write(slices))).run();
  }

  /** Returns each row of the reducer's HFiles as {@code key=v}, a file after another. */
  private List<String> reduce(String csv, RowOptions.OnConflict onConflict, List<Chunk> chunks)
      throws IOException {
    ReduceDriver<BytesWritable, Chunk, NullWritable, NullWritable> driver =
        ReduceDriver.newReduceDriver(
            new MergingReducer() {
              @Override
              Path folder(
                  Reducer<BytesWritable, Chunk, NullWritable, NullWritable>.Context context) {
                return output();
              }
            });
    plan(csv, onConflict, driver.getConfiguration());
    chunks.forEach(chunk -> driver.addInput(chunk.head(), List.of(chunk)));
    driver.run();
    Map<String, List<String>> byFirstRow = new TreeMap<>();
    for (String file : report(TaskType.REDUCE, ReduceReport.class).files.keySet()) {
      List<String> rows = rowsOf(new Path(output(), file));
      byFirstRow.put(rows.get(0), rows);
    }
    return byFirstRow.values().stream().flatMap(List::stream).collect(toList());
  }

  private List<String> rowsOf(Path hfile) throws IOException {
    List<String> rows = new ArrayList<>();
    try (HFileCells cells = new HFileCells(conf, hfile)) {
      while (cells.next()) {
        if (CellUtil.matchingQualifier(cells.cell(), Bytes.toBytes("v"))) {
          rows.add(
              Bytes.toString(CellUtil.cloneRow(cells.cell()))
                  + "="
                  + Bytes.toString(CellUtil.cloneValue(cells.cell())));
        }
      }
    }
    return rows;
  }

  private List<String> describe(List<? extends Pair<?, Chunk>> output) {
    return output.stream()
        .flatMap(pair -> StreamSupport.stream(pair.getSecond().spliterator(), false))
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
    Counts counts = report(TaskType.MAP, MapReport.class).counts;
    assertThat(List.of(counts.read, counts.rejected)).containsExactly(4L, 1L);
  }

  @ParameterizedTest
  @CsvSource({"FIRST,a", "LAST,b"})
  void theReducerMergesOverlappingChunksAndKeepsOneRowAKey(
      RowOptions.OnConflict onConflict, String kept) throws IOException {
    String csv =
        "t,id,v\n1700000000000,s1,a\n1700000000000,s1,a\n1357020000000,EWR,x\n1700000000000,s1,b\n";
    List<byte[]> rows =
        map(csv).stream()
            .flatMap(pair -> StreamSupport.stream(pair.getSecond().spliterator(), false))
            .collect(toList());
    List<Chunk> overlapping =
        List.of(chunkOf(rows.get(0), rows.get(3)), chunkOf(rows.get(1), rows.get(2)));

    assertThat(reduce(csv, onConflict, overlapping))
        .containsExactly("07-1700000000000-s1=" + kept, "99-1357020000000-EWR=x");
    Counts counts = report(TaskType.REDUCE, ReduceReport.class).counts;
    assertThat(List.of(counts.duplicates, counts.conflicts)).containsExactly(2L, 1L);
  }

  @Test
  void manyFlushesOfShuffledRowsMergeInOrder() throws Exception {
    Random random = new Random(7);
    StringBuilder csv = new StringBuilder("t,id,v\n");
    Map<String, Integer> firstLines = new TreeMap<>();
    for (int line = 0; line < 20_000; line++) {
      long millis = Sample.START + random.nextInt(1000);
      String id = "s" + random.nextInt(11);
      csv.append(millis).append(',').append(id).append(',').append(line).append('\n');
      firstLines.putIfAbsent(
          new String(new KeyLayout(100, List.of()).key(millis, List.of(id)), UTF_8), line);
    }
    memory = new ShuffleMemory(4_000_000, 4_000_000, 1, 1_000_000);
    List<Pair<BytesWritable, Chunk>> chunks = new ArrayList<>(map(csv.toString()));
    assertThat(describe(chunks))
        .as("chunks that overlap")
        .isNotEqualTo(describe(chunks).stream().sorted().collect(toList()));
    chunks.sort((a, b) -> new Chunk.HeadOrder().compare(a.getFirst(), b.getFirst()));

    assertThat(
            reduce(
                csv.toString(),
                RowOptions.OnConflict.FIRST,
                chunks.stream().map(Pair::getSecond).collect(toList())))
        .isEqualTo(
            firstLines.entrySet().stream()
                .map(row -> row.getKey() + "=" + row.getValue())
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
    SplitPlan thousand =
        SplitPlan.bySaltsAndTimes(
            new KeyLayout(100, List.of()), 1000, LongStream.range(0, 100).toArray());
    assertThat(
            RangePartitioner.plan(
                    thousand,
                    100,
                    RangePartitioner.reducersFor(new WithoutHBase(yarn), 1 << 20, 1000))
                .regions())
        .isEqualTo(1);
    assertThat(
            RangePartitioner.plan(
                    thousand,
                    100,
                    RangePartitioner.reducersFor(new WithoutHBase(yarn), 1L << 42, 1))
                .regions())
        .isEqualTo(1000);
    assertThat(
            RangePartitioner.plan(
                    SplitPlan.bySalts(100, 1),
                    100,
                    RangePartitioner.reducersFor(new WithoutHBase(yarn), 1L << 42, 1))
                .regions())
        .isEqualTo(100);
  }

  private static Chunk chunkOf(byte[] first, byte[] second) {
    return new Chunk(
        Bytes.add(
            new byte[][] {
              Bytes.toBytes(first.length), first, Bytes.toBytes(second.length), second
            }),
        true);
  }
}

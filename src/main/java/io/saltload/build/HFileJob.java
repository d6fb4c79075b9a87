package io.saltload.build;

import static java.util.stream.Collectors.toList;

import io.saltload.build.changes.ClearWriter;
import io.saltload.build.changes.Comparison;
import io.saltload.build.changes.RecordTracker;
import io.saltload.build.changes.ReturnFinder;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.shuffle.Chunk;
import io.saltload.build.shuffle.RangePartitioner;
import io.saltload.build.shuffle.RowSorter;
import io.saltload.build.shuffle.ShuffleMemory;
import io.saltload.input.source.InputSlice;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Settings;
import io.saltload.job.ShuffleJob;
import io.saltload.job.Sink;
import io.saltload.job.Task;
import io.saltload.job.hfile.FamilyFormat;
import io.saltload.proof.receipt.Births;
import io.saltload.proof.receipt.RecordList;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.HeapSort;

/** The tasks of a build: from slices of input, by way of sorted chunks of rows, to HFiles. */
final class HFileJob implements ShuffleJob<InputSlice[], Chunk, MapReport, ReduceReport> {
  private final InputRecords input;
  private final transient TableDescriptor table;
  private final String tableName;
  private final List<String> families;

  /** The families that are written a row at a time. */
  private final Map<String, FamilyFormat> rowwise;

  /** For HBase's writer, if it has any family to write. */
  private final Map<String, String> stockSettings;

  private final long timestamp;
  private final SplitPlan regions;

  /** The reducers' key ranges. */
  private final SplitPlan partitions;

  private final ShuffleMemory memory;

  private final int[] fileOfSlice;
  private final Extras extras;

  HFileJob(
      InputRecords input,
      TableDescriptor table,
      Map<String, FamilyFormat> rowwise,
      long timestamp,
      SplitPlan regions,
      SplitPlan partitions,
      ShuffleMemory memory,
      int[] fileOfSlice,
      Extras extras)
      throws IOException {
    this.extras = extras;
    this.fileOfSlice = fileOfSlice;
    this.input = input;
    this.table = table;
    this.rowwise = rowwise;
    families =
        Arrays.stream(table.getColumnFamilies())
            .map(ColumnFamilyDescriptor::getNameAsString)
            .collect(toList());
    stockSettings =
        rowwise.keySet().containsAll(families) ? Map.of() : StockWriter.settingsFor(table);
    tableName = table.getTableName().getNameAsString();
    this.timestamp = timestamp;
    this.regions = regions;
    this.partitions = partitions;
    this.memory = memory;
  }

  @Override
  public Mapping<MapReport> map(InputSlice[] slices, Task task, Sink<Chunk> shuffle) {
    return new RowSalter(
        input, slices, task, new RowSorter(input.rules.keys, partitions, memory, shuffle));
  }

  @Override
  public long contentOf(MapReport report) {
    return report.sent + report.counts.read;
  }

  @Override
  public Chunk newValue() {
    return new Chunk();
  }

  @Override
  public byte[] headOf(Chunk chunk) {
    return chunk.head().getBytes();
  }

  @Override
  public int partitions() {
    return partitions.regions();
  }

  @Override
  public int partitionOf(byte[] head) {
    return partitions.regionOf(RowBytes.key(head));
  }

  @Override
  public int compare(byte[] head, byte[] other) {
    return RowBytes.compare(head, other);
  }

  @Override
  public Reduction<Chunk, ReduceReport> reduce(Task task) throws IOException {
    stockSettings.forEach(task.conf()::set);
    Map<String, FamilyFiles> hfiles = new HashMap<>();
    for (String family : families) {
      hfiles.put(
          family,
          new FamilyFiles(
              task, TableName.valueOf(tableName), family, rowwise.get(family), timestamp));
    }
    KeyRange range = partitions.range(task.index());
    Comparison comparison = extras.comparison;
    Births births = comparison == null ? null : comparison.births;
    ClearWriter clears =
        new ClearWriter(
            task,
            TableName.valueOf(tableName),
            timestamp,
            births == null ? null : births.in(task.conf(), range),
            comparison == null ? Set.of() : comparison.loads);
    ReduceReport report = new ReduceReport();
    RecordTracker tracker = null;
    if (comparison != null) {
      Path list = new Path(task.folder(), RowWriter.RECORDS_FOLDER + "/" + task.index());
      tracker =
          new RecordTracker(
              comparison,
              timestamp,
              task,
              new RecordList.Writer(
                  list.getFileSystem(task.conf()).create(list), timestamp, task.index()),
              clears::withdraw,
              input.rules,
              new ReturnFinder(
                  comparison,
                  timestamp,
                  task,
                  TableName.valueOf(tableName),
                  input.rules,
                  range,
                  report.differences),
              report.differences);
      tracker.open(range);
    }
    RowWriter rows =
        new RowWriter(
            input.rules, regions, timestamp, task, hfiles, extras.clearsNulls ? clears : null);
    return new RowMerger(
        task, new KeyResolver(report, input.rules, fileOfSlice, rows, clears, tracker));
  }

  @Override
  public void adapt(Job job) throws IOException {
    job.setMapperClass(SaltingMapper.class);
    job.setMapOutputKeyClass(BytesWritable.class);
    job.setMapOutputValueClass(Chunk.class);
    job.setSortComparatorClass(Chunk.HeadOrder.class);
    // Chunks are few, and the JVM spends longer compiling Hadoop's quicksort than that saves.
    Settings.prefer(job.getConfiguration(), "map.sort.class", HeapSort.class.getName());
    RangePartitioner.configure(job, partitions);
    job.setReducerClass(MergingReducer.class);
  }

  @Override
  public long mostEmittedBytes() {
    return memory.emittedBytes();
  }

  @Override
  public Optional<TableDescriptor> hfilesOf() {
    return Optional.of(table);
  }

  @Override
  public List<Path> foldersRead() {
    return Stream.concat(
            input.folders().stream(),
            Stream.ofNullable(extras.comparison).flatMap(earlier -> earlier.foldersRead().stream()))
        .collect(toList());
  }

  @Override
  public Class<InputSlice[]> specType() {
    return InputSlice[].class;
  }

  @Override
  public Class<MapReport> mapReportType() {
    return MapReport.class;
  }

  @Override
  public Class<ReduceReport> reduceReportType() {
    return ReduceReport.class;
  }
}

package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowRules;
import io.saltload.build.shuffle.Chunk;
import io.saltload.internal.Futures;
import io.saltload.job.CellMaker;
import io.saltload.job.Codecs;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import io.saltload.proof.Manifest;
import io.saltload.proof.Receipts;
import io.saltload.proof.Tally;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;

/** Expands rows to cells for {@link HFileOutputFormat2}'s writer, with new files at each region. */
public final class RowOutputFormat extends FileOutputFormat<NullWritable, Chunk> {
  static final String REPORT_PREFIX = "written-";
  static final String RECEIPTS_FOLDER = ".receipts";

  /** What one reducer wrote. */
  static final class Report {
    final Tally tally = new Tally();

    /** Each HFile's length, by {@code family/name}. */
    final Map<String, Long> files = new TreeMap<>();
  }

  /** Gives the writer the families' compression, encoding, block size and bloom filter. */
  static void configure(Job job, TableDescriptor table) throws IOException {
    // On a scratch job, as the call also packs up jars, which costs seconds and which Jobs has seen
    // to.
    Job scratch = Job.getInstance(new Configuration(false));
    HFileOutputFormat2.configureIncrementalLoadMap(scratch, table);
    Configuration conf = job.getConfiguration();
    scratch.getConfiguration().getValByRegex("hfileoutputformat").forEach(conf::set);
    // Placing blocks near a region's server costs a connection for each file, and only HDFS can.
    if (!"hdfs".equals(getOutputPath(job).toUri().getScheme())) {
      conf.setBoolean(HFileOutputFormat2.LOCALITY_SENSITIVE_CONF_KEY, false);
    }
    Codecs.ship(conf, table);
    job.setOutputFormatClass(RowOutputFormat.class);
  }

  @Override
  public RecordWriter<NullWritable, Chunk> getRecordWriter(TaskAttemptContext task)
      throws IOException {
    try {
      return new RowWriter(task, ((PathOutputCommitter) getOutputCommitter(task)).getWorkPath());
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  private static final class RowWriter extends RecordWriter<NullWritable, Chunk> {
    private final BuildSpec spec;
    private final RowRules rules;
    private final Path folder;
    private final FileSystem fs;
    private final int partition;
    private final RecordWriter<ImmutableBytesWritable, Cell> hfiles;
    private final Receipts.Writer receipts;
    private final Report report = new Report();
    private final ImmutableBytesWritable unusedKey = new ImmutableBytesWritable();
    private final RowDigester digester;
    private final CellMaker[] makers;
    private int region;
    private byte[] regionEnd;

    RowWriter(TaskAttemptContext task, Path folder) throws IOException, InterruptedException {
      this.folder = folder;
      spec = Json.stored(task.getConfiguration(), BuildSpec.class);
      rules = ReadSpec.rulesIn(task.getConfiguration());
      Codecs.activate(task.getConfiguration());
      fs = folder.getFileSystem(task.getConfiguration());
      partition = task.getTaskAttemptID().getTaskID().getId();
      hfiles = new HFileOutputFormat2().getRecordWriter(task);
      receipts =
          new Receipts.Writer(fs.create(new Path(folder, RECEIPTS_FOLDER + "/" + partition)));
      regionEnd = spec.regions.range(0).end();
      digester = new RowDigester(rules);
      makers =
          rules.dictionary.stream()
              .map(column -> new CellMaker(column, spec.timestamp))
              .toArray(CellMaker[]::new);
    }

    @Override
    public void write(NullWritable none, Chunk chunk) throws IOException, InterruptedException {
      for (byte[] row : chunk.rows()) {
        write(row);
      }
    }

    private void write(byte[] row) throws IOException, InterruptedException {
      byte[] key = RowBytes.key(row);
      if (!RowBytes.isBelow(row, regionEnd)) {
        // Two nulls make the writer close its files, so that none spans a boundary.
        hfiles.write(null, null);
        region = spec.regions.regionOf(key);
        regionEnd = spec.regions.range(region).end();
      }
      for (RowBytes.Cells cells = new RowBytes.Cells(row, rules.dictionary); cells.next(); ) {
        CellMaker maker =
            cells.index >= 0 ? makers[cells.index] : new CellMaker(cells.column(), spec.timestamp);
        hfiles.write(unusedKey, maker.make(key, row, cells.valueOffset, cells.valueLength));
      }
      long digest = digester.digest(row);
      receipts.add(key, digester.columnHashes, digester.valueHashes.array(), digester.cells);
      report.tally.addRow(rules.keys.format(), key, region, digester.cells, digest);
    }

    @Override
    public void close(TaskAttemptContext task) throws IOException, InterruptedException {
      try (receipts) {
        hfiles.close(task);
      }
      Manifest.list(fs, folder).forEach((name, file) -> report.files.put(name, file.getLen()));
      new TaskFiles(task.getConfiguration(), folder).write(REPORT_PREFIX + partition, report);
    }
  }
}

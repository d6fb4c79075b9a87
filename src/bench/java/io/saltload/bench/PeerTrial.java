package io.saltload.bench;

import com.google.gson.JsonObject;
import io.saltload.job.HFileCells;
import io.saltload.job.LocalRunner;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.hbase.mapreduce.ImportTsv;
import org.apache.hadoop.hbase.mapreduce.RowCounter;
import org.apache.hadoop.hbase.mapreduce.TsvImporterTextMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * HBase's own way in: ImportTsv with its quicker mapper, then completebulkload, then RowCounter.
 */
final class PeerTrial {
  private PeerTrial() {}

  static JsonObject run(
      Configuration base, TableName table, String input, String columns, boolean whole)
      throws Exception {
    Configuration conf = fairSettings(base);

    Path output = new Path(conf.get("hadoop.tmp.dir"), "hfiles");
    conf.set(ImportTsv.COLUMNS_CONF_KEY, "HBASE_ROW_KEY,d:" + columns.replace(",", ",d:"));
    conf.set(ImportTsv.BULK_OUTPUT_CONF_KEY, output.toString());
    conf.set(ImportTsv.MAPPER_CONF_KEY, TsvImporterTextMapper.class.getName());
    JsonObject result = new JsonObject();
    result.addProperty("build", timed(conf, new ImportTsv(), table.getNameAsString(), input));
    // As if the process had ended here, which spares the benchmark a second build.
    result.addProperty("untilBuilt", ManagementFactory.getRuntimeMXBean().getUptime() / 1e3);
    result.addProperty("cells", cellsIn(conf, new Path(output, "d")));
    if (whole) {
      result.addProperty(
          "whole",
          result.get("build").getAsDouble()
              + timed(
                  conf,
                  StockTools.completeBulkLoad(conf),
                  output.toString(),
                  table.getNameAsString())
              + timed(conf, new RowCounter(), table.getNameAsString()));
    }
    return result;
  }

  static double timed(Configuration conf, Tool tool, String... args) throws Exception {
    long start = System.nanoTime();
    if (ToolRunner.run(new Configuration(conf), tool, args) != 0) {
      throw new IOException(tool.getClass().getSimpleName() + " failed");
    }
    return (System.nanoTime() - start) / 1e9;
  }

  static long cellsIn(Configuration conf, Path folder) throws IOException {
    FileSystem fs = folder.getFileSystem(conf);
    long cells = 0;
    for (FileStatus file : fs.listStatus(folder)) {
      try (HFileCells written = new HFileCells(conf, file.getPath())) {
        cells += written.count();
      }
    }
    return cells;
  }

  /** Gives a peer the slots, memory and quick polling that Saltload gives itself. */
  static Configuration fairSettings(Configuration base) {
    Configuration conf = new Configuration(base);
    LocalRunner.share(conf);
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 20);
    conf.setInt(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, 20);
    conf.setBoolean(HFileOutputFormat2.LOCALITY_SENSITIVE_CONF_KEY, false);
    return conf;
  }
}

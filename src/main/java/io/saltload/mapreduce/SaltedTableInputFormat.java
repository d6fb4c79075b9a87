package io.saltload.mapreduce;

import io.saltload.internal.client.ScanQuery;
import io.saltload.internal.mapreduce.JobQuery;
import io.saltload.internal.mapreduce.RowReader;
import io.saltload.table.RowQuery;
import io.saltload.table.SaltedTable;
import io.saltload.table.TableRow;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Gives a job the rows of a {@link RowQuery}, each under its key as {@link TableRow#key} prints it.
 *
 * <p>There is a split for each region that may hold such rows, which prefers that region's server.
 * Splits are key ranges, so each row comes exactly once even if regions split or move meanwhile.
 * They are no snapshot.
 */
public final class SaltedTableInputFormat extends InputFormat<Text, TableRow> {

  /** Creates the format, as Hadoop does. */
  public SaltedTableInputFormat() {}

  /**
   * Makes a MapReduce job read a query, and gives it the jars and tokens for that. It needs
   * hbase-mapreduce.
   */
  public static void configure(Job job, String table, RowQuery query) throws IOException {
    Configuration conf = job.getConfiguration();
    HBaseConfiguration.merge(conf, HBaseConfiguration.create(conf));
    configure(conf, table, query);
    job.setInputFormatClass(SaltedTableInputFormat.class);
    if (!MRConfig.LOCAL_FRAMEWORK_NAME.equals(
        conf.get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME))) {
      TableMapReduceUtil.addDependencyJars(job);
    }
    TableMapReduceUtil.initCredentials(job);
  }

  /**
   * Puts the table and the query in a configuration, such as the one for Spark's {@code
   * newAPIHadoopRDD}.
   */
  public static void configure(Configuration conf, String table, RowQuery query) {
    JobQuery.store(conf, table, ScanQuery.parse(query.toString()));
  }

  /** States the buckets of a table that has no stored layout. */
  public static void setBuckets(Configuration conf, int buckets) {
    JobQuery.storeBuckets(conf, buckets);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    return new JobQuery(job.getConfiguration()).splits();
  }

  @Override
  public RecordReader<Text, TableRow> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new RowReader<>(SaltedTableInputFormat::scan, TableRow::key);
  }

  private static Stream<TableRow> scan(Connection connection, JobQuery job, ScanQuery query)
      throws IOException {
    SaltedTable table =
        job.buckets == null
            ? SaltedTable.open(connection, job.table)
            : SaltedTable.open(connection, job.table, job.buckets);
    return table.scan(RowQuery.parse(query.toString())).onClose(table::close);
  }
}

package io.saltload.export;

import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.client.SaltedRows;
import io.saltload.internal.mapreduce.JobQuery;
import io.saltload.internal.mapreduce.RowReader;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Gives an export's tasks the rows of its query. */
final class RowInputFormat extends InputFormat<Text, DecodedRow> {
  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    return new JobQuery(job.getConfiguration()).splits();
  }

  @Override
  public RecordReader<Text, DecodedRow> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new RowReader<>(
        (connection, job, query) -> {
          SaltedRows table = SaltedRows.open(connection, job.table, job.buckets);
          return table.scan(query).onClose(table::close);
        },
        DecodedRow::key);
  }
}

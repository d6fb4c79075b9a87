package io.saltload.mapreduce;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saltload.table.RowQuery;
import io.saltload.table.TableRow;
import io.saltload.testing.Mini;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SaltedTableInputFormatIT {
  private final String table = Mini.newTable();
  @TempDir File folder;

  /** Splits the region that it is reading, after its first row. */
  static final class Splitting extends Mapper<Text, TableRow, Text, Text> {
    private int rows;

    @Override
    protected void map(Text key, TableRow row, Context context)
        throws IOException, InterruptedException {
      context.write(key, new Text(row.text("v").orElseThrow()));
      if (++rows == 2) {
        try {
          Mini.split(context.getJobName(), row.key() + "~");
        } catch (Exception e) {
          throw new IOException(e);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"time-first,columns", "id-first,packed"})
  void aJobGetsEachRowOnceWhileRegionsSplit(String order, String cells) throws Exception {
    Mini.load(
            table,
            Sample.minutes(0, 3000, "v").writeTo(folder, "a.csv"),
            "--buckets 2 --regions 2 --key-order % --cells %",
            order,
            cells)
        .ok();
    Job job = Job.getInstance(Mini.conf(), table);
    job.getConfiguration().setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 50);
    SaltedTableInputFormat.configure(
        job, table, RowQuery.all().from(Instant.parse("2024-01-01T01:00:00Z")));
    job.setMapperClass(Splitting.class);
    job.setNumReduceTasks(0);
    File out = new File(folder, "out");
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(out.toURI()));
    assertThat(new SaltedTableInputFormat().getSplits(job))
        .hasSize(2)
        .allSatisfy(split -> assertThat(split.getLocations()).containsExactly("localhost"));

    assertThat(job.waitForCompletion(false)).isTrue();

    assertThat(Mini.HBASE.getAdmin().getRegions(TableName.valueOf(table))).hasSize(4);
    List<String> values = new ArrayList<>();
    for (File part : out.listFiles((parent, name) -> name.startsWith("part-"))) {
      Files.readAllLines(part.toPath()).forEach(line -> values.add(line.split("\t", 2)[1]));
    }
    assertThat(values.stream().sorted())
        .isEqualTo(IntStream.range(60, 3000).mapToObj(i -> "v" + i).sorted().collect(toList()));
  }

  @Test
  void aTableWithoutALayoutIsSplitByTheStatedBuckets() throws IOException {
    byte[][] splits = {{'0', '2'}, {'5', '0'}};
    Mini.HBASE.createTable(TableName.valueOf(table), new byte[][] {{'d'}}, splits).close();
    Job job = Job.getInstance(Mini.conf());
    SaltedTableInputFormat.configure(job, table, RowQuery.all().from(Instant.EPOCH));
    assertThatThrownBy(() -> new SaltedTableInputFormat().getSplits(job))
        .hasMessageContaining("no Saltload layout");
    SaltedTableInputFormat.setBuckets(job.getConfiguration(), 4);
    assertThat(new SaltedTableInputFormat().getSplits(job)).hasSize(2);
  }

  @Test
  void aJobWithoutAQuerySaysWhatToCall() {
    assertThatThrownBy(() -> new SaltedTableInputFormat().getSplits(Job.getInstance(Mini.conf())))
        .hasMessageContaining("SaltedTableInputFormat.configure");
  }
}

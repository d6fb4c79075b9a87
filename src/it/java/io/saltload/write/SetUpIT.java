package io.saltload.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Settings of a cluster that a load must cope with. Where they broke the release, a test shows it.
 */
@Tag("slow")
class SetUpIT {
  private final String table = Mini.newTable();
  private final Sample sample = Sample.minutes(0, 50, "v");
  @TempDir File folder;

  private Run load(String name, String more) throws IOException {
    return Mini.run(
        "load --table % --input % --regions 1 --buckets 2 " + Sample.OPTIONS + " " + more,
        name,
        sample.writeTo(folder, "a.csv"));
  }

  @Test
  void aSlowCommitIsSentOnce() throws IOException {
    String impatient = "-Dhbase.rpc.timeout=2000 -Dhbase.client.retries.number=2";
    AtomicInteger calls = Faults.delayBulkLoads(table, 3000);
    load(table, impatient).ok();

    assertThat(calls).hasValue(1);
    assertThat(Mini.contents(table)).hasSize(50);
  }

  /** S3A's committers are chosen by the same setting, under the scheme s3a. */
  @Test
  void aStoresOwnCommitterIsLeftAside() throws IOException {
    String committer =
        "-Dmapreduce.outputcommitter.factory.scheme.hdfs=" + UniqueNames.class.getName();

    load(table, committer).ok();

    assertThat(Mini.contents(table)).hasSize(50);
  }

  /** Adds a suffix to the name of each file, as S3A's staging committers do. */
  public static final class UniqueNames extends PathOutputCommitterFactory {
    @Override
    public PathOutputCommitter createOutputCommitter(Path output, TaskAttemptContext task)
        throws IOException {
      return new FileOutputCommitter(output, task) {
        @Override
        public void commitTask(TaskAttemptContext done) throws IOException {
          FileSystem fs = output.getFileSystem(done.getConfiguration());
          List<Path> written = new ArrayList<>();
          for (RemoteIterator<LocatedFileStatus> files = fs.listFiles(getWorkPath(), true);
              files.hasNext(); ) {
            written.add(files.next().getPath());
          }
          for (Path file : written) {
            fs.rename(file, file.suffix("-" + done.getJobID()));
          }
          super.commitTask(done);
        }
      };
    }
  }

  @Test
  void theFileStoreTrackerTakesALoad() throws IOException {
    String tracker = "hbase.store.file-tracker.impl";
    TableName name = TableName.valueOf(table);
    Admin admin = Mini.HBASE.getAdmin();
    admin.createTable(
        TableDescriptorBuilder.newBuilder(name)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
            .setValue(tracker, "FILE")
            .build());
    load(table, "-D" + tracker + "=FILE").ok();

    load(table, "--force -D" + tracker + "=FILE").ok();

    // Reopened, a region knows only the files that the tracker has listed.
    admin.disableTable(name);
    admin.enableTable(name);
    assertThat(Mini.contents(table)).hasSize(50);
  }

  @Test
  void aCodecThatIsMissingIsRefusedInThePlan() throws IOException {
    assertThat(load(table, "--compression zstd").exits(2).text("error"))
        .contains("HADOOP_CLASSPATH", "hbase.io.compress.zstd.codec");
    assertThat(Mini.exists(table)).isFalse();
  }

  @Test
  void aWorkFolderThatIsAFileIsABadOption() throws IOException {
    URI file = Sample.write(folder, "work", "");
    for (String workDir : List.of(file.toString(), file + "/below")) {
      assertThat(load(table, "--work-dir " + workDir).exits(2).text("error"))
          .contains("--work-dir", "is a file");
    }
  }
}

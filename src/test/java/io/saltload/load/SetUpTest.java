package io.saltload.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Driver;
import io.saltload.testing.Faults;
import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings of a cluster that broke the release, which each test shows first. */
class SetUpTest {
  private final String table = Mini.newTable();
  private final Sample sample = Sample.minutes(0, 50, "v");
  @TempDir File folder;

  private Run load(Driver driver, String name, String more) throws IOException {
    return driver.run(
        "load --table % --input % --regions 1 --buckets 2 " + Sample.OPTIONS + " " + more,
        name,
        sample.writeTo(folder, "a.csv"));
  }

  @Test
  void aSlowCommitIsSentOnce() throws IOException {
    String impatient = "-Dhbase.rpc.timeout=2000 -Dhbase.client.retries.number=2";
    String old = Mini.newTable();
    AtomicInteger oldCalls = Faults.delayBulkLoads(old, 3000);
    load(Driver.RELEASE, old, impatient);
    assertThat(oldCalls).hasValueGreaterThan(1);

    AtomicInteger calls = Faults.delayBulkLoads(table, 3000);
    load(Driver.ON_TIME, table, impatient).ok();

    assertThat(calls).hasValue(1);
    assertThat(Mini.contents(table)).hasSize(50);
  }

  /** S3A's committers are chosen by the same setting, under the scheme s3a. */
  @Test
  void aStoresOwnCommitterIsLeftAside() throws IOException {
    String committer =
        "-Dmapreduce.outputcommitter.factory.scheme.hdfs=org.apache.hadoop.mapreduce.lib.output.committer.manifest.ManifestCommitterFactory";
    load(Driver.RELEASE, table, committer).exits(1);

    load(Driver.ON_TIME, table, committer).ok();

    assertThat(Mini.contents(table)).hasSize(50);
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
    System.out.println("RELEASE FILE " + load(Driver.RELEASE, table, "-D" + tracker + "=FILE").out);

    load(Driver.ON_TIME, table, "--force -D" + tracker + "=FILE").ok();

    // Reopened, a region knows only the files that the tracker has listed.
    admin.disableTable(name);
    admin.enableTable(name);
    assertThat(Mini.contents(table)).hasSize(50);
  }

  @Test
  void aCodecThatIsMissingIsRefusedInThePlan() throws IOException {
    assertThat(load(Driver.ON_TIME, table, "--compression zstd").exits(2).text("error"))
        .contains("HADOOP_CLASSPATH", "hbase.io.compress.zstd.codec");
    assertThat(Mini.exists(table)).isFalse();
  }

  @Test
  void aWorkFolderThatIsAFileIsABadOption() throws IOException {
    URI file = Sample.write(folder, "work", "");
    for (String workDir : List.of(file.toString(), file + "/below")) {
      assertThat(load(Driver.ON_TIME, table, "--work-dir " + workDir).exits(2).text("error"))
          .contains("--work-dir", "is a file");
    }
  }
}

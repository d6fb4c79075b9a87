package io.saltload.write;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Mini;
import io.saltload.testing.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A commit takes no store past the number of files at which HBase stalls its writers. */
class GuestIT {
  private static final int LIMIT = 4;
  private final String name = Mini.newTable();
  @TempDir Path folder;

  @Test
  void itWaitsForACompactionWithinALimit() throws Exception {
    TableName table = TableName.valueOf(name);
    Admin admin = Mini.HBASE.getAdmin();
    admin.createTable(
        TableDescriptorBuilder.newBuilder(table)
            .setValue("hbase.hstore.blockingStoreFiles", "" + LIMIT)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("m"))
            .build());
    String text =
        IntStream.range(0, 600).mapToObj(i -> i + ",1\n").collect(joining("", "id,v\n", ""));
    String load =
        "load --json --table "
            + name
            + " --key-template {id} --columns v -Dmapreduce.job.reduces=6 --input "
            + Files.writeString(folder.resolve("a.csv"), text).toUri();
    HStore store =
        Mini.HBASE.getMiniHBaseCluster().getRegions(table).get(0).getStore(new byte[] {'d'});
    admin.compactionSwitch(false, List.of());
    try {
      for (int i = 0; i < LIMIT; i++) {
        Mini.put(name, "theirs" + i, "d:v", "1");
        Mini.put(name, "theirs" + i, "m:v", "1");
        admin.flush(table);
      }

      Run late = Mini.run(load + " -Dsaltload.compaction.timeout.seconds=1").exits(1);

      assertThat(late.text("error")).contains("4 store files", "not compacted within 1 s");
      assertThat(store.getStorefilesCount()).isEqualTo(LIMIT);
    } finally {
      admin.compactionSwitch(true, List.of());
    }
    AtomicInteger most = new AtomicInteger();
    ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
    Future<?> watching =
        watch.scheduleAtFixedRate(
            () -> most.accumulateAndGet(store.getStorefilesCount(), Math::max),
            0,
            1,
            TimeUnit.MILLISECONDS);
    Run run = Mini.run(load);
    watching.cancel(false);
    watch.shutdown();

    assertThat(run.ok().text("warnings")).contains("waits for a compaction");
    assertThat(run.number("loaded")).isEqualTo(600);
    assertThat(run.number("storeFiles")).isBetween(1L, (long) LIMIT);
    assertThat(most).hasValue(LIMIT);
  }
}

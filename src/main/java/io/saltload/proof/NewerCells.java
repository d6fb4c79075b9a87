package io.saltload.proof;

import io.saltload.internal.Futures;
import io.saltload.table.KeyRange;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** Looks for cells and delete markers among a load's keys. HBase skips every file that is older. */
final class NewerCells {
  private static final int THREADS = 8;

  private NewerCells() {}

  static boolean areAbsent(ScanJobs scans, LoadDigest digest, long since) throws IOException {
    ExecutorService threads =
        Executors.newFixedThreadPool(THREADS, Futures.daemons("saltload-proof"));
    try {
      List<Future<Boolean>> clear =
          digest.filledBuckets().stream()
              .map(bucket -> threads.submit(() -> isClear(scans, bucket.range(), since)))
              .collect(Collectors.toList());
      for (Future<Boolean> bucket : clear) {
        if (!Futures.get(bucket)) {
          return false;
        }
      }
      return true;
    } finally {
      threads.shutdownNow();
    }
  }

  private static boolean isClear(ScanJobs scans, KeyRange range, long since) throws IOException {
    Scan raw =
        range
            .scan()
            .setRaw(true)
            .setTimeRange(since, Long.MAX_VALUE)
            .setCacheBlocks(false)
            .setOneRowLimit();
    try (Table table = scans.cluster.connection.getTable(scans.table);
        ResultScanner rows = table.getScanner(raw)) {
      return rows.next() == null;
    }
  }
}

package io.saltload.proof;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.Futures;
import io.saltload.internal.TableAdmin;
import io.saltload.table.KeyRange;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** Looks for the first cell of each of some key ranges, without a job. */
public final class RangeProbe {
  private static final int THREADS = 8;

  private interface Narrowing {
    Scan apply(Scan scan) throws IOException;
  }

  private RangeProbe() {}

  /** Returns whether the ranges hold no row. */
  public static boolean findsNoRow(ScanJobs scans, List<KeyRange> ranges) throws IOException {
    return findsNothing(scans, ranges, scan -> scan.setFilter(TableAdmin.keysOnly()));
  }

  /** Returns whether they hold no cell or delete marker this new. HBase skips every older file. */
  static boolean findsNothingSince(ScanJobs scans, List<KeyRange> ranges, long since)
      throws IOException {
    return findsNothing(
        scans, ranges, scan -> scan.setRaw(true).setTimeRange(since, Long.MAX_VALUE));
  }

  private static boolean findsNothing(ScanJobs scans, List<KeyRange> ranges, Narrowing narrowing)
      throws IOException {
    ExecutorService threads =
        Executors.newFixedThreadPool(THREADS, Futures.daemons("saltload-probe"));
    try {
      List<Future<Boolean>> clear =
          ranges.stream()
              .map(range -> threads.submit(() -> isClear(scans, narrowing.apply(range.scan()))))
              .collect(toList());
      for (Future<Boolean> range : clear) {
        if (!Futures.get(range)) {
          return false;
        }
      }
      return true;
    } finally {
      threads.shutdownNow();
    }
  }

  private static boolean isClear(ScanJobs scans, Scan scan) throws IOException {
    try (Table table = scans.cluster.connection.getTable(scans.table);
        ResultScanner rows = table.getScanner(scan.setCacheBlocks(false).setOneRowLimit())) {
      return rows.next() == null;
    }
  }
}

package io.saltload.proof.scan;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.Futures;
import io.saltload.internal.Scans;
import io.saltload.internal.TableAdmin;
import io.saltload.internal.layout.KeyRange;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.client.ResultScanner;

/** Looks for the first cell of each of some key ranges, without a job. */
public final class RangeProbe {
  private static final int THREADS = 8;

  private RangeProbe() {}

  /** Returns whether the ranges hold no row. */
  public static boolean findsNoRow(Scans table, List<KeyRange> ranges) throws IOException {
    return findsNothing(scan -> table.open(scan.setFilter(TableAdmin.keysOnly())), ranges);
  }

  /** Returns whether they hold no cell or delete marker this new. HBase skips every older file. */
  public static boolean findsNothingSince(Scans table, List<KeyRange> ranges, long since)
      throws IOException {
    return findsNothing(
        scan -> table.open(scan.setRaw(true).setTimeRange(since, Long.MAX_VALUE)), ranges);
  }

  private static boolean findsNothing(Scans table, List<KeyRange> ranges) throws IOException {
    ExecutorService threads =
        Executors.newFixedThreadPool(THREADS, Futures.daemons("saltload-probe"));
    try {
      List<Future<Boolean>> clear =
          ranges.stream()
              .map(range -> threads.submit(() -> isClear(table, range)))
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

  private static boolean isClear(Scans table, KeyRange range) throws IOException {
    try (ResultScanner rows = table.open(range.scan().setCacheBlocks(false).setOneRowLimit())) {
      return rows.next() == null;
    }
  }
}

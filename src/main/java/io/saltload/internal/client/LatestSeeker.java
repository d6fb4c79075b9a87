package io.saltload.internal.client;

import io.saltload.internal.key.SaltedFormat;
import io.saltload.internal.key.TimeWindow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.RowScope;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.jspecify.annotations.Nullable;

/**
 * Gives the newest row of each id in a key range whose ids lie together. It reads a few rows to
 * find the next id and seeks to that one's end, and reads more at a time while ids have few rows.
 */
final class LatestSeeker implements ResultScanner {
  private static final int FEWEST_ROWS = 4;
  private static final int MOST_ROWS = 1024;

  /** Reading this many rows costs about as much as a seek. */
  private static final int SHORT_RUN = 32;

  private final Table table;
  private final Scan pattern;
  private final SaltedFormat keys;
  private final RowScope scope;
  private final TimeWindow window;
  private final Predicate<Result> wanted;
  private final Deque<Result> found = new ArrayDeque<>();
  private @Nullable KeyRange left;
  private int rows = FEWEST_ROWS;

  /** The pattern gives the direction and the filter; {@code wanted} tests what no filter can. */
  LatestSeeker(
      Table table,
      KeyRange range,
      Scan pattern,
      SaltedFormat keys,
      RowScope scope,
      Predicate<Result> wanted) {
    this.wanted = wanted;
    this.table = table;
    this.pattern = pattern;
    this.keys = keys;
    this.scope = scope;
    window = scope.window();
    left = range;
  }

  /** Returns the keys that a scan meets after all those of this key's id. */
  static KeyRange beyondId(SaltedFormat keys, byte[] key, boolean reverse) {
    return keys.timeOf(key).isEmpty()
        ? KeyRange.beyond(key, false, reverse)
        : KeyRange.beyond(
            keys.bound(key, reverse ? TimeWindow.ALL.from() : TimeWindow.ALL.to()),
            !reverse,
            reverse);
  }

  @Override
  public @Nullable Result next() throws IOException {
    while (found.isEmpty() && left != null && !left.isEmpty()) {
      readBatch(left);
    }
    return found.poll();
  }

  private void readBatch(KeyRange range) throws IOException {
    List<Result> batch = read(range, pattern.isReversed(), rows);
    if (batch.isEmpty()) {
      left = null;
      return;
    }
    Map<List<String>, Result> newest = new LinkedHashMap<>();
    batch.stream()
        .filter(row -> scope.contains(keys, row.getRow()) && wanted.test(row))
        .forEach(
            row ->
                newest.merge(
                    keys.idOf(row.getRow()),
                    row,
                    (first, later) -> pattern.isReversed() ? first : later));
    byte[] last = batch.get(batch.size() - 1).getRow();
    if (keys.timeOf(last).isPresent() && scope.hasIdOf(keys, last)) {
      // The batch may have ended inside this id.
      KeyRange own =
          new KeyRange(keys.bound(last, window.from()), keys.bound(last, window.to()))
              .intersect(range);
      newestIn(own).ifPresent(row -> newest.put(keys.idOf(last), row));
    }
    found.addAll(newest.values());
    left = range.intersect(beyondId(keys, last, pattern.isReversed()));
    long ids = batch.stream().map(row -> keys.idOf(row.getRow())).distinct().count();
    rows = ids > 1 && ids * SHORT_RUN > batch.size() ? Math.min(4 * rows, MOST_ROWS) : FEWEST_ROWS;
  }

  private Optional<Result> newestIn(KeyRange own) throws IOException {
    KeyRange older = own;
    for (int most = 1; ; most = Math.min(8 * most, MOST_ROWS)) {
      List<Result> batch = read(older, true, most);
      Optional<Result> newest = batch.stream().filter(wanted).findFirst();
      if (batch.isEmpty() || newest.isPresent()) {
        return newest;
      }
      older = older.intersect(KeyRange.beyond(batch.get(batch.size() - 1).getRow(), false, true));
    }
  }

  /** Returns a range's first rows, or fewer if they are large. */
  private List<Result> read(KeyRange range, boolean reverse, int most) throws IOException {
    List<Result> batch = new ArrayList<>();
    if (!range.isEmpty()) {
      try (ResultScanner scanner =
          table.getScanner(
              range.bound(new Scan(pattern), reverse).setLimit(most).setCaching(most))) {
        long bytes = 0;
        for (Result row = scanner.next();
            row != null;
            row = bytes < pattern.getMaxResultSize() ? scanner.next() : null) {
          batch.add(row);
          bytes += RangeCursor.bytesOf(row);
        }
      }
    }
    return batch;
  }

  @Override
  public boolean renewLease() {
    return false;
  }

  @Override
  public @Nullable ScanMetrics getScanMetrics() {
    return null;
  }

  @Override
  public void close() {
    left = null;
  }
}

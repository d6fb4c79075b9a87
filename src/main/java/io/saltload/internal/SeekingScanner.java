package io.saltload.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.jspecify.annotations.Nullable;

/**
 * Reads the wanted rows of a scan, and seeks past long runs of others. None of HBase's filters can
 * seek without knowing the keys ahead, so this asks for a few rows at a time, and for more while
 * that pays.
 */
public final class SeekingScanner implements ResultScanner {
  private static final int FEWEST_ROWS = 16;
  private static final int MOST_ROWS = 16_384;
  private static final int FETCHED_ROWS = 1000;

  /** Passing over this many rows costs less than a seek. */
  private static final int SHORT_RUN = 8;

  /** Judges each row's key once, in the scan's order. */
  public interface Guide {
    /**
     * Returns null if the row is wanted. Otherwise returns the bound beyond which the next wanted
     * row lies, which in reverse is exclusive; or no byte, if there is none.
     */
    byte @Nullable [] leapFrom(byte[] key) throws IOException;
  }

  /** Tells the keys of the wanted rows ahead, and fetches those. */
  public interface Fetcher {
    /**
     * Returns the first wanted keys from one on, which lies beyond those that it has returned, and
     * before any end.
     */
    List<byte[]> keysIn(byte[] start, byte[] end, int most) throws IOException;

    List<Result> get(List<Get> gets) throws IOException;
  }

  private final Scans table;
  private final Scan whole;
  private final Guide guide;
  private final @Nullable Fetcher fetcher;
  private Iterator<Result> fetched = Collections.emptyIterator();
  private boolean isSparse;
  private @Nullable ResultScanner batch;
  private byte[] bound;
  private boolean inclusive;
  private boolean ended;
  private int rows = FEWEST_ROWS;
  private int read;
  private int run;
  private int wasted;

  private SeekingScanner(Scans table, Scan whole, Guide guide, @Nullable Fetcher fetcher) {
    this.fetcher = fetcher;
    this.table = table;
    this.whole = whole;
    this.guide = guide;
    bound = whole.getStartRow();
    inclusive = whole.includeStartRow();
  }

  /** Opens a scan that gives only the rows that the guide wants, if there is one. */
  public static ResultScanner open(Scans table, Scan scan, @Nullable Guide guide)
      throws IOException {
    return guide == null ? table.open(scan) : new SeekingScanner(table, scan, guide, null);
  }

  /**
   * The same, forwards. Where the wanted rows lie far apart it gets them, which bloom filters make
   * cheap.
   */
  public static ResultScanner open(Scans table, Scan scan, Guide guide, Fetcher fetcher) {
    return new SeekingScanner(table, scan, guide, fetcher);
  }

  @Override
  public @Nullable Result next() throws IOException {
    while (fetched.hasNext() || !ended) {
      if (fetched.hasNext()) {
        Result row = fetched.next();
        if (!row.isEmpty() && guide.leapFrom(row.getRow()) == null) {
          return row;
        }
        continue;
      }
      if (isSparse && fetcher != null) {
        fetch(fetcher);
        continue;
      }
      if (batch == null) {
        batch =
            table.open(
                new Scan(whole).withStartRow(bound, inclusive).setLimit(rows).setCaching(rows));
      }
      Result row = batch.next();
      if (row == null) {
        endBatch();
      } else if (row.isCursor() || isWanted(row.getRow())) {
        return row;
      }
    }
    return null;
  }

  /** A short scan follows, to see whether they still lie apart. */
  private void fetch(Fetcher from) throws IOException {
    List<Get> gets = new ArrayList<>();
    for (byte[] key :
        from.keysIn(
            inclusive ? bound : Arrays.copyOf(bound, bound.length + 1),
            whole.getStopRow(),
            FETCHED_ROWS)) {
      gets.add(
          new Get(key)
              .setTimeRange(whole.getTimeRange().getMin(), whole.getTimeRange().getMax())
              .readVersions(whole.getMaxVersions())
              .setFilter(whole.getFilter())
              .setCacheBlocks(whole.getCacheBlocks()));
      bound = key;
      inclusive = false;
    }
    fetched = from.get(gets).iterator();
    ended = gets.isEmpty();
    isSparse = false;
  }

  private boolean isWanted(byte[] key) throws IOException {
    read++;
    byte[] leap = guide.leapFrom(key);
    run = Arrays.equals(leap, bound) ? run + 1 : 1;
    wasted += run > SHORT_RUN ? 1 : 0;
    bound = leap == null ? key : leap;
    inclusive = leap != null && !whole.isReversed();
    ended = bound.length == 0;
    return leap == null;
  }

  private void endBatch() {
    close();
    int order = Arrays.compareUnsigned(bound, whole.getStopRow());
    ended =
        read < rows
            || (whole.getStopRow().length > 0 && (whole.isReversed() ? order <= 0 : order >= 0));
    isSparse = 2 * wasted >= rows;
    rows = isSparse ? FEWEST_ROWS : Math.min(4 * rows, MOST_ROWS);
    read = 0;
    run = 0;
    wasted = 0;
  }

  @Override
  public boolean renewLease() {
    return batch != null && batch.renewLease();
  }

  @Override
  public @Nullable ScanMetrics getScanMetrics() {
    return null;
  }

  @Override
  public void close() {
    if (batch != null) {
      batch.close();
      batch = null;
    }
  }
}

package io.saltload.internal;

import java.io.IOException;
import java.util.Arrays;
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

  private final Scans table;
  private final Scan whole;
  private final Guide guide;
  private @Nullable ResultScanner batch;
  private byte[] bound;
  private boolean inclusive;
  private boolean ended;
  private int rows = FEWEST_ROWS;
  private int read;
  private int run;
  private int wasted;

  private SeekingScanner(Scans table, Scan whole, Guide guide) {
    this.table = table;
    this.whole = whole;
    this.guide = guide;
    bound = whole.getStartRow();
    inclusive = whole.includeStartRow();
  }

  /** Opens a scan that gives only the rows that the guide wants, if there is one. */
  public static ResultScanner open(Scans table, Scan scan, @Nullable Guide guide)
      throws IOException {
    return guide == null ? table.open(scan) : new SeekingScanner(table, scan, guide);
  }

  @Override
  public @Nullable Result next() throws IOException {
    while (!ended) {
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
    rows = 2 * wasted >= rows ? FEWEST_ROWS : Math.min(4 * rows, MOST_ROWS);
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

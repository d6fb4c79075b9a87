package io.saltload.proof;

import java.util.Arrays;

/** Rows over time, in bins that widen as the span grows, so that memory stays flat. */
public final class Timeline {
  private static final int MOST_BINS = 400;
  private static final long DAY = 86_400_000;

  /** Each divides the next, so bins merge exactly. Past a day they double. */
  private static final long[] WIDTHS = {
    1, 10, 100, 1000, 5000, 15_000, 60_000, 300_000, 900_000, 3_600_000, 10_800_000, 21_600_000, DAY
  };

  private long width = 1;
  private long firstBin;
  private long[] rows = {};

  /** Returns the timeline whose bins, of this width, start at {@code firstBin * width}. */
  public static Timeline of(long width, long firstBin, long[] rows) {
    Timeline timeline = new Timeline();
    timeline.width = width;
    timeline.firstBin = firstBin;
    timeline.rows = rows.clone();
    return timeline;
  }

  public void add(long millis, long count) {
    long index = Math.floorDiv(millis, width) - firstBin;
    if (index < 0 || index >= rows.length) {
      cover(millis);
      index = Math.floorDiv(millis, width) - firstBin;
    }
    rows[(int) index] += count;
  }

  public void add(Timeline other) {
    while (width < other.width) {
      widen();
    }
    for (int bin = 0; bin < other.rows.length; bin++) {
      add(other.start(bin), other.rows[bin]);
    }
  }

  private void cover(long millis) {
    if (rows.length == 0) {
      firstBin = Math.floorDiv(millis, width);
      rows = new long[1];
    }
    long from = Math.min(millis, start(0));
    long to = Math.max(millis, start(rows.length - 1));
    while ((to - from) / width >= MOST_BINS) {
      widen();
    }
    rebin(width, from, to);
  }

  /** Merges the bins into those of the next width. */
  public void widen() {
    long wider =
        Arrays.stream(WIDTHS).filter(candidate -> candidate > width).findFirst().orElse(2 * width);
    if (rows.length == 0) {
      width = wider;
    } else {
      rebin(wider, start(0), start(rows.length - 1));
    }
  }

  private void rebin(long newWidth, long from, long to) {
    long newFirst = Math.floorDiv(from, newWidth);
    long[] newRows = new long[(int) (Math.floorDiv(to, newWidth) - newFirst + 1)];
    for (int bin = 0; bin < rows.length; bin++) {
      newRows[(int) (Math.floorDiv(start(bin), newWidth) - newFirst)] += rows[bin];
    }
    width = newWidth;
    firstBin = newFirst;
    rows = newRows;
  }

  public int bins() {
    return rows.length;
  }

  public long width() {
    return width;
  }

  public long start(int bin) {
    return (firstBin + bin) * width;
  }

  public long rows(int bin) {
    return rows[bin];
  }
}

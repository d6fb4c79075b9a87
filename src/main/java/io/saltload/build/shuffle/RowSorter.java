package io.saltload.build.shuffle;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.key.KeyTemplate;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Sink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Buffers a mapper's rows in one array for each bucket, where input in time order is sorted
 * already, and emits chunks.
 */
public final class RowSorter {
  private static final int MOST_BUCKETS = 256;

  /** Every so often, a chunk that is large enough to tell shows whether compression pays. */
  private static final int BYTES_A_TRIAL = 4 << 20;

  private static final int SMALLEST_TRIAL = 8 << 10;

  /** By the first byte or two of their keys. */
  private final Bucket[] buckets;

  private final int unusedBits;
  private final SplitPlan partitions;
  private final ShuffleMemory memory;
  private final Sink<Chunk> sink;
  private long bufferedBytes;
  private long flushes;
  private long untilTrial;
  private boolean compresses = true;

  public RowSorter(KeyLayout keys, SplitPlan partitions, ShuffleMemory memory, Sink<Chunk> sink) {
    int bits = Byte.SIZE * (hasFewPairs(keys) ? 2 : 1);
    unusedBits = Long.SIZE - bits;
    buckets = new Bucket[1 << bits];
    this.partitions = partitions;
    this.memory = memory;
    this.sink = sink;
  }

  /** Too many buckets would make tiny chunks. */
  private static boolean hasFewPairs(KeyLayout keys) {
    List<byte[]> salts =
        keys.template().map(KeyTemplate::salts).orElse(List.of(KeyLayout.bucketStart(0)));
    return !salts.isEmpty()
        && salts.stream().allMatch(salt -> salt.length > 1)
        && salts.stream().map(Bytes::toShort).distinct().count() <= MOST_BUCKETS;
  }

  public void add(byte[] row) throws IOException {
    int bucket = (int) (RowBytes.word(row, 0) >>> unusedBits);
    if (buckets[bucket] == null) {
      buckets[bucket] = new Bucket();
    }
    buckets[bucket].add(row);
    bufferedBytes += Integer.BYTES + row.length;
    if (bufferedBytes >= memory.bufferBytes) {
      flush();
    }
  }

  public void flush() throws IOException {
    long chunkBytes = memory.chunkBytes(++flushes);
    for (Bucket bucket : buckets) {
      if (bucket == null) {
        continue;
      }
      bucket.sort();
      for (int start = 0, end; start < bucket.length; start = end) {
        end = chunkEnd(bucket, start, chunkBytes);
        emit(Arrays.copyOfRange(bucket.rows, start, end));
      }
      bucket.clear();
    }
    bufferedBytes = 0;
  }

  private void emit(byte[] rows) throws IOException {
    if (untilTrial <= 0 && rows.length >= SMALLEST_TRIAL) {
      compresses = Chunk.shrink(rows);
      untilTrial = BYTES_A_TRIAL;
    }
    untilTrial -= rows.length;
    sink.accept(new Chunk(rows, compresses));
  }

  /** A chunk ends when it is full, or where another reducer's keys begin. */
  private int chunkEnd(Bucket bucket, int start, long chunkBytes) {
    byte[] partitionEnd =
        partitions
            .range(partitions.regionOf(RowBytes.key(bucket.rows, start + Integer.BYTES)))
            .end();
    boolean takesAll = RowBytes.isBelow(bucket.rows, bucket.last + Integer.BYTES, partitionEnd);
    if (takesAll && bucket.length - start <= chunkBytes) {
      return bucket.length;
    }
    int end = bucket.after(start);
    while (end < bucket.length
        && bucket.after(end) - start <= chunkBytes
        && (takesAll || RowBytes.isBelow(bucket.rows, end + Integer.BYTES, partitionEnd))) {
      end = bucket.after(end);
    }
    return end;
  }

  /** Rows as a chunk holds them. */
  private static final class Bucket {
    byte[] rows = {};
    int length;

    /** Where the last row's length stands. */
    int last;

    private boolean isSorted = true;

    int after(int row) {
      return row + Integer.BYTES + Bytes.toInt(rows, row);
    }

    void add(byte[] row) {
      int end = length + Integer.BYTES + row.length;
      if (end > rows.length) {
        rows = Arrays.copyOf(rows, end + end / 4);
      }
      isSorted =
          isSorted && (length == 0 || RowBytes.compare(rows, last + Integer.BYTES, row, 0) < 0);
      last = length;
      length = Bytes.putBytes(rows, Bytes.putInt(rows, length, row.length), row, 0, row.length);
    }

    void sort() {
      if (isSorted) {
        return;
      }
      List<Integer> starts = new ArrayList<>();
      for (int row = 0; row < length; row = after(row)) {
        starts.add(row);
      }
      starts.sort((a, b) -> RowBytes.compare(rows, a + Integer.BYTES, rows, b + Integer.BYTES));
      byte[] sorted = new byte[rows.length];
      int at = 0;
      for (int row : starts) {
        last = at;
        at = Bytes.putBytes(sorted, at, rows, row, after(row) - row);
      }
      rows = sorted;
    }

    /**
     * Keeps its array unless that was mostly unused, so that all buckets together stay near the
     * buffer's size.
     */
    void clear() {
      rows = length < rows.length / 2 ? new byte[0] : rows;
      length = 0;
      isSorted = true;
    }
  }
}

package io.saltload.build.shuffle;

import io.saltload.build.rows.RowBytes;
import io.saltload.internal.key.KeyLayout;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.job.Sink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Buffers a mapper's rows by bucket, where input in time order is sorted already, and emits chunks.
 */
public final class RowSorter {
  private final List<List<byte[]>> buckets = new ArrayList<>();
  private final SplitPlan partitions;
  private final ShuffleMemory memory;
  private final Sink<Chunk> sink;
  private long bufferedBytes;
  private long flushes;

  public RowSorter(SplitPlan partitions, ShuffleMemory memory, Sink<Chunk> sink) {
    this.partitions = partitions;
    this.memory = memory;
    this.sink = sink;
    for (int i = 0; i < KeyLayout.MAX_BUCKETS; i++) {
      buckets.add(new ArrayList<>());
    }
  }

  public void add(byte[] row) throws IOException {
    buckets.get(RowBytes.bucket(row)).add(row);
    bufferedBytes += row.length + Chunk.ROW_OVERHEAD;
    if (bufferedBytes >= memory.bufferBytes) {
      flush();
    }
  }

  public void flush() throws IOException {
    long chunkBytes = memory.chunkBytes(++flushes);
    for (int bucket = 0; bucket < buckets.size(); bucket++) {
      List<byte[]> rows = buckets.set(bucket, new ArrayList<>());
      rows.sort(RowBytes::compare);
      for (int start = 0; start < rows.size(); ) {
        int end = chunkEnd(rows, start, chunkBytes);
        sink.accept(new Chunk(rows.subList(start, end)));
        start = end;
      }
    }
    bufferedBytes = 0;
  }

  /** A chunk ends when it is full, or where another reducer's keys begin. */
  private int chunkEnd(List<byte[]> rows, int start, long chunkBytes) {
    byte[] partitionEnd =
        partitions.range(partitions.regionOf(RowBytes.key(rows.get(start)))).end();
    long bytes = rows.get(start).length;
    int end = start + 1;
    for (; end < rows.size() && RowBytes.isBelow(rows.get(end), partitionEnd); end++) {
      bytes += rows.get(end).length + Chunk.ROW_OVERHEAD;
      if (bytes > chunkBytes) {
        break;
      }
    }
    return end;
  }
}

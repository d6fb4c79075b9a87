package io.saltload.build;

import io.saltload.key.KeyLayout;
import io.saltload.table.SplitPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Buffers a mapper's rows by bucket, where input in time order is sorted already, and emits chunks.
 */
final class RowSorter {
  interface Sink {
    void accept(Chunk chunk) throws IOException, InterruptedException;
  }

  private final List<List<byte[]>> buckets = new ArrayList<>();
  private final SplitPlan partitions;
  private final Budget budget;
  private final Sink sink;
  private long bufferedBytes;
  private long flushes;

  RowSorter(SplitPlan partitions, Budget budget, Sink sink) {
    this.partitions = partitions;
    this.budget = budget;
    this.sink = sink;
    for (int i = 0; i < KeyLayout.MAX_BUCKETS; i++) {
      buckets.add(new ArrayList<>());
    }
  }

  void add(byte[] row) throws IOException, InterruptedException {
    buckets.get(PackedRow.bucket(row)).add(row);
    bufferedBytes += row.length + Chunk.ROW_OVERHEAD;
    if (bufferedBytes >= budget.bufferBytes) {
      flush();
    }
  }

  void flush() throws IOException, InterruptedException {
    long chunkBytes = budget.chunkBytes(++flushes);
    for (int bucket = 0; bucket < buckets.size(); bucket++) {
      List<byte[]> rows = buckets.set(bucket, new ArrayList<>());
      rows.sort(PackedRow::compare);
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
        partitions.range(partitions.regionOf(PackedRow.key(rows.get(start)))).end();
    long bytes = rows.get(start).length;
    int end = start + 1;
    for (; end < rows.size() && PackedRow.isBelow(rows.get(end), partitionEnd); end++) {
      bytes += rows.get(end).length + Chunk.ROW_OVERHEAD;
      if (bytes > chunkBytes) {
        break;
      }
    }
    return end;
  }
}

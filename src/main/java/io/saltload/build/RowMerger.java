package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.shuffle.Chunk;
import io.saltload.job.ShuffleJob;
import io.saltload.job.Task;
import java.io.IOException;
import java.util.Iterator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The build's reduce task: merges sorted chunks into one run of rows. */
final class RowMerger implements ShuffleJob.Reduction<Chunk, ReduceReport> {
  private final PriorityQueue<OpenChunk> open = new PriorityQueue<>();
  private final Task task;
  private final KeyResolver output;

  RowMerger(Task task, KeyResolver output) {
    this.task = task;
    this.output = output;
  }

  @Override
  public void accept(Chunk chunk) throws IOException {
    task.heartbeat();
    OpenChunk next = new OpenChunk(chunk);
    // Chunks arrive by their first rows, so no later one holds a row below this one's first.
    drainBelow(next);
    open.add(next);
  }

  @Override
  public ReduceReport finish() throws IOException {
    drainBelow(null);
    return output.finish();
  }

  private void drainBelow(@Nullable OpenChunk bound) throws IOException {
    while (!open.isEmpty() && (bound == null || open.element().compareTo(bound) < 0)) {
      OpenChunk first = open.remove();
      output.add(first.row);
      if (first.rest.hasNext()) {
        first.advance();
        open.add(first);
      }
    }
  }

  @Override
  public void close() throws IOException {
    output.close();
  }

  private static final class OpenChunk implements Comparable<OpenChunk> {
    final Iterator<byte[]> rest;
    byte[] row = {};

    /**
     * The key's first 16 bytes. They spare most comparisons a look at a row that is in no cache.
     */
    private long high;

    private long low;

    OpenChunk(Chunk chunk) {
      rest = chunk.iterator();
      advance();
    }

    void advance() {
      row = rest.next();
      high = RowBytes.word(row, 0);
      low = RowBytes.word(row, Long.BYTES);
    }

    @Override
    public int compareTo(OpenChunk other) {
      return high != other.high
          ? Long.compareUnsigned(high, other.high)
          : low != other.low
              ? Long.compareUnsigned(low, other.low)
              : RowBytes.compare(row, other.row);
    }
  }
}

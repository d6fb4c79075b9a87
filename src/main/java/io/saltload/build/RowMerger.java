package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.shuffle.Chunk;
import io.saltload.job.ShuffleJob;
import io.saltload.job.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The build's reduce task: merges sorted chunks into one run of rows. */
final class RowMerger implements ShuffleJob.Reduction<Chunk, ReduceReport> {
  /** A heap. Unlike a PriorityQueue, it moves its first chunk on in one step. */
  private final List<OpenChunk> open = new ArrayList<>();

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
    for (int at = open.size() - 1;
        at > 0 && next.compareTo(open.get((at - 1) / 2)) < 0;
        at = (at - 1) / 2) {
      Collections.swap(open, at, (at - 1) / 2);
    }
  }

  @Override
  public ReduceReport finish() throws IOException {
    drainBelow(null);
    return output.finish();
  }

  private void drainBelow(@Nullable OpenChunk bound) throws IOException {
    while (!open.isEmpty() && (bound == null || open.get(0).compareTo(bound) < 0)) {
      OpenChunk first = open.get(0);
      output.add(first.row);
      if (first.rest.hasNext()) {
        first.advance();
      } else {
        first = open.remove(open.size() - 1);
      }
      if (!open.isEmpty()) {
        sink(first);
      }
    }
  }

  /** Puts a chunk in the first one's place, and lets it sink to its own. */
  private void sink(OpenChunk chunk) {
    int at = 0;
    for (int child = 1; child < open.size(); child = 2 * at + 1) {
      child +=
          child + 1 < open.size() && open.get(child + 1).compareTo(open.get(child)) < 0 ? 1 : 0;
      if (chunk.compareTo(open.get(child)) <= 0) {
        break;
      }
      open.set(at, open.get(child));
      at = child;
    }
    open.set(at, chunk);
  }

  @Override
  public void close() throws IOException {
    output.close();
  }

  private static final class OpenChunk implements Comparable<OpenChunk> {
    final Iterator<byte[]> rest;
    byte[] row = {};

    /**
     * The key's first 16 bytes, which every key has. They spare most comparisons a look at a row
     * that is in no cache.
     */
    private long high;

    private long low;

    OpenChunk(Chunk chunk) {
      rest = chunk.iterator();
      advance();
    }

    void advance() {
      row = rest.next();
      high = Bytes.toLong(row, RowBytes.KEY_OFFSET);
      low = Bytes.toLong(row, RowBytes.KEY_OFFSET + Long.BYTES);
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

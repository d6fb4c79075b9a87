package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.build.shuffle.Chunk;
import io.saltload.internal.layout.Column;
import io.saltload.job.ShuffleJob;
import io.saltload.job.Task;
import java.io.IOException;
import java.util.Iterator;
import java.util.PriorityQueue;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The build's reduce task: merges sorted chunks into one row for each key, and counts duplicates
 * and conflicts.
 */
final class RowMerger implements ShuffleJob.Reduction<Chunk, ReduceReport> {
  private final PriorityQueue<OpenChunk> open = new PriorityQueue<>();
  private final ReduceReport report = new ReduceReport();
  private final RowRules rules;
  private final Task task;

  private final RowWriter output;
  private final @Nullable Repeats repeats;
  private byte @Nullable [] kept;
  private boolean isWritten;

  RowMerger(RowRules rules, Task task, RowWriter output, @Nullable Repeats repeats) {
    this.repeats = repeats;
    this.rules = rules;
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
    writeKept();
    output.finish(report);
    return report;
  }

  private void drainBelow(@Nullable OpenChunk bound) throws IOException {
    while (!open.isEmpty() && (bound == null || open.element().compareTo(bound) < 0)) {
      OpenChunk first = open.remove();
      merge(first.row);
      if (first.rest.hasNext()) {
        first.advance();
        open.add(first);
      }
    }
  }

  /** Takes rows in order of key, then file, then line. */
  private void merge(byte[] row) throws IOException {
    if (kept == null || !RowBytes.sameKey(kept, row)) {
      writeKept();
      kept = row;
      isWritten = false;
      if (repeats != null) {
        repeats.start(row);
      }
      return;
    }
    Column difference = RowBytes.firstDifference(kept, row, rules);
    byte[] repeat = repeats == null || difference != null ? null : repeats.next(row);
    if (repeat != null) {
      writeKept();
      report.received[RowBytes.bucket(row)] += RowBytes.hash(row) - RowBytes.hash(repeat);
      output.write(repeat);
      return;
    }
    report.counts.duplicates++;
    if (difference != null && report.counts.conflicts++ == 0) {
      report.firstConflict = new ReduceReport.Conflict(kept, row, difference);
    } else if (report.firstConflict != null
        && RowBytes.sameKey(report.firstConflict.keptHead, row)) {
      report.firstConflict.lastHead = RowBytes.head(row);
    }
    boolean lastWins = rules.options.onConflict == RowOptions.OnConflict.LAST && !isWritten;
    report.received[RowBytes.bucket(row)] += RowBytes.hash(lastWins ? kept : row);
    kept = lastWins ? row : kept;
  }

  private void writeKept() throws IOException {
    if (kept != null && !isWritten) {
      output.write(kept);
      isWritten = true;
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

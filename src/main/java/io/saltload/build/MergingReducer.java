package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.rows.RowRules;
import io.saltload.build.shuffle.Chunk;
import io.saltload.internal.layout.Column;
import io.saltload.job.Jobs;
import io.saltload.job.TaskFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.jspecify.annotations.Nullable;

/** Merges sorted chunks into one row for each key, and counts duplicates and conflicts. */
public class MergingReducer extends Reducer<BytesWritable, Chunk, NullWritable, Chunk> {
  /** Hadoop sums file-system statistics around every write, so rows go out in chunks too. */
  private static final int OUTPUT_CHUNK_BYTES = 64 << 10;

  private final PriorityQueue<OpenChunk> open =
      new PriorityQueue<>((a, b) -> RowBytes.compare(a.row, b.row));
  private final ReduceReport report = new ReduceReport();
  private RowRules rules;
  private RowDigester digester;
  private byte @Nullable [] kept;
  private List<byte[]> output = new ArrayList<>();
  private long outputBytes;

  /** MRUnit has no output committer, so its tests put the files elsewhere. */
  TaskFiles files(Context context) throws IOException, InterruptedException {
    return TaskFiles.of(context);
  }

  @Override
  protected void setup(Context context) {
    rules = ReadSpec.rulesIn(context.getConfiguration());
    digester = new RowDigester(rules);
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    try {
      super.run(context);
      drainBelow(null, context);
      if (kept != null) {
        output.add(kept);
      }
      if (!output.isEmpty()) {
        context.write(NullWritable.get(), new Chunk(output));
      }
      files(context)
          .write(
              ReduceReport.PREFIX
                  + context.getConfiguration().getInt(MRJobConfig.TASK_PARTITION, 0),
              report);
    } catch (IOException | RuntimeException | Error e) {
      Jobs.noteFailure(context, e);
      throw e;
    }
  }

  @Override
  protected void reduce(BytesWritable head, Iterable<Chunk> chunks, Context context)
      throws IOException, InterruptedException {
    Jobs.heartbeat(context);
    for (Chunk chunk : chunks) {
      OpenChunk next = new OpenChunk(chunk);
      // Chunks arrive by their first rows, so no later one holds a row below this one's first.
      drainBelow(next.row, context);
      open.add(next);
    }
  }

  private void drainBelow(byte @Nullable [] bound, Context context)
      throws IOException, InterruptedException {
    while (!open.isEmpty() && (bound == null || RowBytes.compare(open.element().row, bound) < 0)) {
      OpenChunk first = open.remove();
      accept(first.row, context);
      if (first.rest.hasNext()) {
        first.row = first.rest.next();
        open.add(first);
      }
    }
  }

  /** Takes rows in order of key, then file, then line. */
  private void accept(byte[] row, Context context) throws IOException, InterruptedException {
    if (kept != null && RowBytes.sameKey(kept, row)) {
      report.counts.duplicates++;
      Column difference = RowBytes.firstDifference(kept, row, rules);
      if (difference != null && report.counts.conflicts++ == 0) {
        report.firstConflict = new ReduceReport.Conflict(kept, row, difference);
      }
      boolean lastWins = rules.options.onConflict == RowOptions.OnConflict.LAST;
      report.dropped[RowBytes.bucket(row)] += digester.digest(lastWins ? kept : row);
      kept = lastWins ? row : kept;
      return;
    }
    if (kept != null) {
      output.add(kept);
      outputBytes += kept.length;
    }
    kept = row;
    if (outputBytes >= OUTPUT_CHUNK_BYTES) {
      context.write(NullWritable.get(), new Chunk(output));
      output = new ArrayList<>();
      outputBytes = 0;
    }
  }

  private static final class OpenChunk {
    final Iterator<byte[]> rest;
    byte[] row;

    OpenChunk(Chunk chunk) {
      rest = chunk.rows().iterator();
      row = rest.next();
    }
  }
}

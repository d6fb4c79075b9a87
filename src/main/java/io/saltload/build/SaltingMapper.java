package io.saltload.build;

import io.saltload.input.Damage;
import io.saltload.input.Piece;
import io.saltload.input.PieceReader;
import io.saltload.input.Reject;
import io.saltload.input.RejectedRecord;
import io.saltload.input.SourceOpener;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.jspecify.annotations.Nullable;

/**
 * Reads pieces of files, puts each record under its salted key, and emits sorted chunks of rows.
 */
public class SaltingMapper extends Mapper<NullWritable, Text, BytesWritable, Chunk> {
  private static final int HEARTBEAT_RECORDS = 4096;

  private final MapReport report = new MapReport();
  private BuildSpec spec;
  private TaskFiles files;
  private SourceOpener opener;
  private RowPacker packer;
  private RowSorter sorter;
  private @Nullable DataOutputStream rejects;

  /** MRUnit has no output committer, so its tests put the files elsewhere. */
  TaskFiles files(Context context) throws IOException, InterruptedException {
    return TaskFiles.of(context);
  }

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    spec = Json.stored(context.getConfiguration(), BuildSpec.class);
    files = files(context);
    opener = new SourceOpener(context.getConfiguration(), spec.rules.input);
    packer = new RowPacker(spec.rules);
    sorter =
        new RowSorter(spec.partitions, spec.budget, chunk -> context.write(chunk.head(), chunk));
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    try {
      setup(context);
      while (context.nextKeyValue()) {
        Piece piece = Json.read(context.getCurrentValue().toString(), Piece.class);
        try {
          read(piece, context);
        } catch (Damage damage) {
          // Failing would only bring retries, and the piece may merely have begun inside quotes.
          DamageFlags.raise(context.getConfiguration(), piece);
          return;
        }
      }
      sorter.flush();
      files.write(MapReport.name(MapReport.PREFIX, report.extents.get(0).piece), report);
    } catch (IOException | RuntimeException | Error e) {
      Jobs.noteFailure(context, e);
      throw e;
    } finally {
      if (rejects != null) {
        rejects.close();
      }
    }
  }

  private void read(Piece piece, Context context) throws IOException, InterruptedException {
    Counts counts = report.counts;
    try (PieceReader reader =
        new PieceReader(opener, spec.rules.input, spec.dialects.get(piece.dialect), piece)) {
      while (reader.next()) {
        if (counts.read++ % HEARTBEAT_RECORDS == 0) {
          Jobs.heartbeat(context);
        }
        try {
          byte[] row = packer.pack(reader.fields(), piece.index, reader.linesBefore());
          if (row == null) {
            counts.outsideWindow++;
          } else {
            counts.ambiguousTimes += packer.timeWasAmbiguous() ? 1 : 0;
            sorter.add(row);
          }
        } catch (Reject reject) {
          keep(new RejectedRecord(reader, reject));
        }
      }
      report.extents.add(new MapReport.Extent(reader));
    }
  }

  private void keep(RejectedRecord record) throws IOException {
    if (rejects == null) {
      report.rejectsFile = MapReport.name("rejects-", record.piece);
      rejects = files.create(report.rejectsFile);
    }
    record.write(rejects);
    report.counts.rejected++;
    report.counts.rejectReasons.merge(record.reason, 1L, Long::sum);
  }
}

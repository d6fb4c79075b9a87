package io.saltload.build;

import io.saltload.input.Piece;
import io.saltload.input.PieceReader;
import io.saltload.input.Reject;
import io.saltload.input.RejectedRecord;
import io.saltload.job.Json;
import io.saltload.key.TimeWindow;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.jspecify.annotations.Nullable;

/** Puts each record under its salted key, and emits sorted chunks of rows. */
public class SaltingMapper extends RecordMapper<BytesWritable, Chunk> {
  private RowSorter sorter;
  private TimeWindow window = TimeWindow.ALL;
  private @Nullable DataOutputStream rejects;

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    super.setup(context);
    BuildSpec spec = Json.stored(context.getConfiguration(), BuildSpec.class);
    sorter =
        new RowSorter(spec.partitions, spec.budget, chunk -> context.write(chunk.head(), chunk));
  }

  @Override
  void begin(Piece piece) {
    window = rules.options.parts.getOrDefault(piece.file.uri, rules.options.window);
  }

  @Override
  void accept(PieceReader reader) throws IOException, InterruptedException {
    Counts counts = report.counts;
    try {
      long millis = packer.timeOf(reader.fields());
      if (window.contains(millis)) {
        sorter.add(
            packer.pack(reader.fields(), millis, reader.piece().index, reader.linesBefore()));
        counts.ambiguousTimes += packer.timeWasAmbiguous() ? 1 : 0;
      } else {
        TimeWindow range = rules.options.range;
        counts.outsideWindow++;
        counts.otherWindows += range != null && range.contains(millis) ? 1 : 0;
      }
    } catch (Reject reject) {
      keep(new RejectedRecord(reader, reject));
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

  @Override
  void end() throws IOException, InterruptedException {
    sorter.flush();
  }

  @Override
  protected void cleanup(Context context) throws IOException {
    if (rejects != null) {
      rejects.close();
    }
  }
}

package io.saltload.build;

import io.saltload.build.rows.Counts;
import io.saltload.build.rows.RowBytes;
import io.saltload.build.shuffle.Chunk;
import io.saltload.build.shuffle.RowSorter;
import io.saltload.input.BadRecordException;
import io.saltload.input.FileSlice;
import io.saltload.input.RejectedRecord;
import io.saltload.input.SliceReader;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Json;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.jspecify.annotations.Nullable;

/** Puts each record under its salted key, and emits sorted chunks of rows. */
public class SaltingMapper extends RecordMapper<BytesWritable, Chunk> {
  private RowSorter sorter;
  private RowDigester digester;
  private TimeWindow window = TimeWindow.ALL;

  private @Nullable DataOutputStream rejects;

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    super.setup(context);
    digester = new RowDigester(rules);
    BuildSpec spec = Json.stored(context.getConfiguration(), BuildSpec.class);
    sorter =
        new RowSorter(spec.partitions, spec.memory, chunk -> context.write(chunk.head(), chunk));
  }

  @Override
  void begin(FileSlice slice) {
    window = rules.options.parts.getOrDefault(slice.file.uri, rules.options.window);
  }

  @Override
  void accept(SliceReader reader) throws IOException, InterruptedException {

    Counts counts = report.counts;
    try {
      long millis = encoder.timeOf(reader.fields());
      if (window.contains(millis)) {
        send(encoder.encode(reader.fields(), millis, reader.slice().index, reader.linesBefore()));

        if (report.doubt == null && reader.doubt().isPresent()) {
          report.doubt = new MapReport.Doubt(reader, reader.doubt().orElseThrow());
        }
        counts.ambiguousTimes += encoder.timeWasAmbiguous() ? 1 : 0;
      } else {
        TimeWindow range = rules.options.range;
        counts.outsideWindow++;
        report.partlyTaken.add(reader.slice().index);
        counts.otherWindows += range != null && range.contains(millis) ? 1 : 0;
      }
    } catch (BadRecordException reject) {
      keep(new RejectedRecord(reader, reject));
    }
  }

  private void send(byte[] row) throws IOException, InterruptedException {
    report.sent[RowBytes.bucket(row)] += digester.digest(row);
    sorter.add(row);
  }

  private void keep(RejectedRecord record) throws IOException {
    if (rejects == null) {
      report.rejectsFile = MapReport.name("rejects-", record.slice);
      rejects = files.create(report.rejectsFile);
    }
    record.write(rejects);
    report.counts.rejected++;
    report.counts.rejectReasons.merge(record.reason, 1L, Long::sum);
  }

  @Override
  void end() throws IOException, InterruptedException {
    sorter.flush();
    report.columns.addAll(encoder.columns());
  }

  @Override
  protected void cleanup(Context context) throws IOException {
    if (rejects != null) {
      rejects.close();
    }
  }
}

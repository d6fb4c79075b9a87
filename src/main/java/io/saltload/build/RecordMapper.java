package io.saltload.build;

import io.saltload.build.rows.RowEncoder;
import io.saltload.build.rows.RowRules;
import io.saltload.input.DamagedFileException;
import io.saltload.input.FileSlice;
import io.saltload.input.RecordSource;
import io.saltload.input.SliceReader;
import io.saltload.input.SourceOpener;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.LocalRunner;
import io.saltload.job.TaskFiles;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Reads its slices of input record by record, and reports where each began and ended. */
abstract class RecordMapper<K, V> extends Mapper<NullWritable, Text, K, V> {
  private static final int HEARTBEAT_RECORDS = 4096;

  final MapReport report = new MapReport();
  TaskFiles files;
  RowRules rules;
  RowEncoder encoder;
  private List<RecordSource> sources;
  private SourceOpener opener;

  /** MRUnit has no output committer, so its tests put the files elsewhere. */
  TaskFiles files(Context context) throws IOException, InterruptedException {
    return TaskFiles.of(context);
  }

  void begin(FileSlice slice) {}

  /** Takes the record that the reader stands at. */
  abstract void accept(SliceReader reader) throws IOException, InterruptedException;

  /** Called after the last record, unless a slice could not be read. */
  void end() throws IOException, InterruptedException {}

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    ReadSpec spec = Json.stored(context.getConfiguration(), ReadSpec.class);
    rules = spec.rules;
    sources = spec.sources;
    files = files(context);
    opener = new SourceOpener(context.getConfiguration(), rules.input, rules.choice);
    encoder = new RowEncoder(rules);
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    try {
      setup(context);
      while (context.nextKeyValue()) {
        FileSlice slice = Json.read(context.getCurrentValue().toString(), FileSlice.class);
        try {
          read(slice, context);
        } catch (DamagedFileException damage) {
          // Failing would only bring retries, and the slice may merely have begun inside quotes.
          DamageFlags.raise(context.getConfiguration(), slice);
          if (LocalRunner.isLocal(context.getConfiguration())) {
            // It never retries, and a reducer that it has started would spin for ever once the job
            // is killed.
            throw damage;
          }
          return;
        }
      }
      end();
      files.write(MapReport.name(MapReport.PREFIX, report.extents.get(0).slice), report);
    } catch (IOException | RuntimeException | Error e) {
      Jobs.noteFailure(context, e);
      throw e;
    } finally {
      cleanup(context);
    }
  }

  private void read(FileSlice slice, Context context) throws IOException, InterruptedException {
    begin(slice);
    try (SliceReader reader = opener.read(sources.get(slice.source), slice)) {
      while (reader.next()) {
        if (report.counts.read++ % HEARTBEAT_RECORDS == 0) {
          Jobs.heartbeat(context);
        }
        accept(reader);
      }
      report.extents.add(new MapReport.Extent(reader));
    }
  }
}

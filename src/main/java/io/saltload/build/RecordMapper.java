package io.saltload.build;

import io.saltload.input.Damage;
import io.saltload.input.Dialect;
import io.saltload.input.Piece;
import io.saltload.input.PieceReader;
import io.saltload.input.SourceOpener;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import io.saltload.job.TaskFiles;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Reads its pieces of input record by record, and reports where each began and ended. */
abstract class RecordMapper<K, V> extends Mapper<NullWritable, Text, K, V> {
  private static final int HEARTBEAT_RECORDS = 4096;

  final MapReport report = new MapReport();
  TaskFiles files;
  RowRules rules;
  RowPacker packer;
  private List<Dialect> dialects;
  private SourceOpener opener;

  /** MRUnit has no output committer, so its tests put the files elsewhere. */
  TaskFiles files(Context context) throws IOException, InterruptedException {
    return TaskFiles.of(context);
  }

  void begin(Piece piece) {}

  /** Takes the record that the reader stands at. */
  abstract void accept(PieceReader reader) throws IOException, InterruptedException;

  /** Called after the last record, unless a piece could not be read. */
  void end() throws IOException, InterruptedException {}

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    ReadSpec spec = Json.stored(context.getConfiguration(), ReadSpec.class);
    rules = spec.rules;
    dialects = spec.dialects;
    files = files(context);
    opener = new SourceOpener(context.getConfiguration(), rules.input);
    packer = new RowPacker(rules);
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
      end();
      files.write(MapReport.name(MapReport.PREFIX, report.extents.get(0).piece), report);
    } catch (IOException | RuntimeException | Error e) {
      Jobs.noteFailure(context, e);
      throw e;
    } finally {
      cleanup(context);
    }
  }

  private void read(Piece piece, Context context) throws IOException, InterruptedException {
    begin(piece);
    try (PieceReader reader =
        new PieceReader(opener, rules.input, dialects.get(piece.dialect), piece)) {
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

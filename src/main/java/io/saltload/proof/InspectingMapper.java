package io.saltload.proof;

import io.saltload.internal.key.KeyLayout;
import io.saltload.job.Codecs;
import io.saltload.job.HFileCells;
import io.saltload.job.Jobs;
import io.saltload.job.Json;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Sums the cells of HFiles, as the build's mappers summed what they read. */
public final class InspectingMapper extends Mapper<NullWritable, Text, NullWritable, NullWritable> {
  private static final int HEARTBEAT_CELLS = 1 << 16;

  private final Inspection.Report report = new Inspection.Report();

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    try {
      Codecs.activate(context.getConfiguration());
      super.run(context);
      ScanMapper.leave(context, report);
    } catch (IOException | RuntimeException | Error e) {
      Jobs.noteFailure(context, e);
      throw e;
    }
  }

  @Override
  protected void map(NullWritable none, Text item, Context context)
      throws IOException, InterruptedException {
    String uri = Json.read(item.toString(), String.class);
    long timestamp = Json.stored(context.getConfiguration(), Long.class);
    Inspection.Row first = null;
    Inspection.Row row = new Inspection.Row(new byte[0]);
    long keyHash = 0;
    int bucket = 0;
    try (HFileCells cells = new HFileCells(context.getConfiguration(), new Path(URI.create(uri)))) {
      for (long read = 0; cells.next(); read++) {
        Cell cell = cells.cell();
        if (!CellUtil.matchingRows(cell, row.key)) {
          row = new Inspection.Row(CellUtil.cloneRow(cell));
          first = first == null ? row : first;
          keyHash = Digests.of(row.key, 0, row.key.length);
          bucket = KeyLayout.saltOf(row.key);
        }
        if (bucket < 0 || cell.getTimestamp() != timestamp || cell.getType() != Cell.Type.Put) {
          throw new IOException(uri + " has a cell that was not in the load");
        }
        long term = Digests.cell(keyHash, Digests.column(cell), Digests.value(cell));
        row.digest += term;
        report.digests[bucket] += term;
        report.cells[bucket]++;
        if (read % HEARTBEAT_CELLS == 0) {
          Jobs.heartbeat(context);
        }
      }
    }
    if (first != null) {
      report.files.add(new Inspection.Ends(uri, first, row));
    }
  }
}

package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowEncoder;
import io.saltload.build.rows.RowOptions;
import io.saltload.build.shuffle.RowSorter;
import io.saltload.input.RejectedRecord;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.time.RepeatedHours;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Task;
import io.saltload.ledger.Counts;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The build's map task: puts each record under its salted key, and emits sorted chunks of rows. */
final class RowSalter implements Closeable {
  /** No family's name starts with a dot, so this cannot meet a folder of HFiles. */
  private static final String REJECTS_FOLDER = ".rejects";

  private final MapReport report = new MapReport();
  private final InputRecords input;
  private final Task task;
  private final RowSorter sorter;
  private final RowEncoder encoder;

  private @Nullable DataOutputStream rejects;

  RowSalter(InputRecords input, Task task, RowSorter sorter) {
    this.input = input;
    this.task = task;
    this.sorter = sorter;
    encoder = new RowEncoder(input.rules);
  }

  MapReport run(InputSlice[] slices) throws IOException {
    RowOptions options = input.rules.options;
    input.read(
        slices,
        task,
        report,
        slice -> options.parts.getOrDefault(slice.input.uri(), options.window),
        this::accept);
    sorter.flush();
    report.columns.addAll(encoder.columns());
    return report;
  }

  private void accept(SliceReader reader, TimeWindow window, RepeatedHours hours)
      throws IOException {
    int slice = reader.slice().index;
    Counts counts = report.counts;
    try {
      Fields fields = reader.fields();
      long millis = encoder.timeOf(fields, hours);
      if (window.contains(millis)) {
        send(encoder.encode(fields, millis, slice, reader.linesBefore()));
        counts.ambiguousTimes += encoder.times().wasAmbiguous() ? 1 : 0;
        report.hasLocalTimes |= encoder.times().wasLocal();
        report.hasFinerTimes |= encoder.times().nanosPastMillis() != 0;
        report.doubts.note(reader, encoder.doubtOfId(fields, input.mayPadValues(reader.slice())));
      } else {
        TimeWindow range = input.rules.options.range;
        counts.outsideWindow++;
        report.partlyTaken.add(slice);
        counts.otherWindows += range != null && range.contains(millis) ? 1 : 0;
      }
    } catch (BadRecordException reject) {
      keep(new RejectedRecord(reader, reject));
    }
  }

  private void send(byte[] row) throws IOException {
    report.sent[RowBytes.bucket(row)] += RowBytes.hash(row);
    sorter.add(row);
  }

  private void keep(RejectedRecord record) throws IOException {
    if (rejects == null) {
      report.rejectsFile = REJECTS_FOLDER + "/" + task.index();
      Path file = new Path(task.folder(), report.rejectsFile);
      rejects =
          new DataOutputStream(
              new BufferedOutputStream(file.getFileSystem(task.conf()).create(file)));
    }
    record.write(rejects);
    report.counts.rejected++;
    report.counts.rejectReasons.merge(record.reason, 1L, Long::sum);
  }

  @Override
  public void close() throws IOException {
    if (rejects != null) {
      rejects.close();
    }
  }
}

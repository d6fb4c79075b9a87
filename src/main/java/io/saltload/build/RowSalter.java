package io.saltload.build;

import io.saltload.build.rows.RowBytes;
import io.saltload.build.rows.RowEncoder;
import io.saltload.build.shuffle.RowSorter;
import io.saltload.input.RejectedRecord;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.record.Fields;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.time.RepeatedHours;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.ShuffleJob;
import io.saltload.job.Task;
import io.saltload.ledger.Counts;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The build's map task: puts each record under its salted key, and emits sorted chunks of rows. */
final class RowSalter implements SlicePass.Visitor, ShuffleJob.Mapping<MapReport> {
  /** No family's name starts with a dot, so this cannot meet a folder of HFiles. */
  private static final String REJECTS_FOLDER = ".rejects";

  private final MapReport report = new MapReport();
  private final InputRecords input;
  private final Task task;
  private final SlicePass pass;
  private final RowSorter sorter;
  private final RowEncoder encoder;
  private final Map<Set<String>, Integer> columnSets = new HashMap<>();
  private @Nullable DataOutputStream rejects;

  RowSalter(InputRecords input, InputSlice[] slices, Task task, RowSorter sorter) {
    pass =
        new SlicePass(
            input, slices, task, report, slice -> input.rules.options.windowOf(slice.input.uri()));
    this.input = input;
    this.task = task;
    this.sorter = sorter;
    encoder = new RowEncoder(input.rules);
  }

  @Override
  public boolean advance() throws IOException {
    if (pass.advance(this)) {
      return true;
    }
    sorter.flush();
    return false;
  }

  @Override
  public MapReport report() {
    return report;
  }

  @Override
  public void endSlice() {
    Set<String> columns = encoder.takeColumns();
    report.share.columns = columnSets.computeIfAbsent(columns, unused -> report.columns.size());
    if (report.share.columns == report.columns.size()) {
      report.columns.add(columns);
    }
  }

  @Override
  public void visit(SliceReader reader, TimeWindow window, RepeatedHours hours) throws IOException {
    int slice = reader.slice().index;
    Counts counts = report.counts;
    boolean hasTime = false;
    try {
      Fields fields = reader.fields();
      long millis = encoder.timeOf(fields, hours);
      hasTime = true;
      if (window.contains(millis)) {
        send(encoder.encode(fields, millis, slice, reader.linesBefore()), millis);
        counts.ambiguousTimes += encoder.times().wasAmbiguous() ? 1 : 0;
        report.hasLocalTimes |= encoder.times().wasLocal();
        report.hasFinerTimes |= encoder.times().nanosPastMillis() != 0;
        report.doubts.note(reader, encoder.doubtOfId(fields, input.mayPadValues(reader.slice())));
      } else {
        TimeWindow range = input.rules.options.range;
        counts.outsideWindow++;
        report.partlyTaken.add(slice);
        boolean isInRange = range != null && range.contains(millis);
        counts.otherWindows += isInRange ? 1 : 0;
        counts.recounted += isInRange || isFirstReader(reader) ? 0 : 1;
      }
    } catch (BadRecordException reject) {
      counts.recountedRejects += hasTime || isFirstReader(reader) ? 0 : 1;
      keep(new RejectedRecord(reader, reject));
    }
  }

  private boolean isFirstReader(SliceReader reader) {
    Set<String> own = input.rules.options.firstReaderOf;
    return own == null || own.contains(reader.slice().input.uri());
  }

  private void send(byte[] row, long millis) throws IOException {
    report.share.content.add(encoder.hash(), millis);
    report.sent += RowBytes.termOf(encoder.hash(), millis);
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
    if (report.share.rejected++ == 0) {
      report.share.firstRejectLine = record.linesBefore;
      report.share.firstReject = record.message;
    }
    report.counts.rejected++;
    report.counts.rejectReasons.merge(record.reason, 1L, Long::sum);
  }

  @Override
  public void close() throws IOException {
    try (pass) {
      if (rejects != null) {
        rejects.close();
      }
    }
  }
}

package io.saltload.build;

import io.saltload.input.record.DamagedFileException;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.input.time.RepeatedHours;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.StopJobException;
import io.saltload.job.Task;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Goes through a task's slices record by record, and reports where each began and ended. */
final class SlicePass implements Closeable {
  private static final int HEARTBEAT_RECORDS = 4096;

  /** Takes a reader at each record of a slice. */
  interface Visitor {
    void visit(SliceReader reader, TimeWindow window, RepeatedHours hours) throws IOException;

    default void endSlice() {}
  }

  private final InputRecords input;
  private final InputSlice[] slices;
  private final Task task;
  private final MapReport report;
  private final Function<InputSlice, TimeWindow> windows;
  private final SourceOpener opener;
  private @Nullable OpenSlice open;

  SlicePass(
      InputRecords input,
      InputSlice[] slices,
      Task task,
      MapReport report,
      Function<InputSlice, TimeWindow> windows) {
    this.input = input;
    this.slices = slices;
    this.task = task;
    this.report = report;
    this.windows = windows;
    opener =
        new SourceOpener(
            task.conf(), input.rules.input, input.rules.choice, task.frameRows().orElse(null));
  }

  /**
   * Visits the next record, or ends a slice. Returns false once all have ended.
   *
   * @throws StopJobException with the index of a slice that cannot be read
   */
  boolean advance(Visitor records) throws IOException {
    int next = report.extents.size();
    try {
      if (open == null && next < slices.length) {
        open = new OpenSlice(slices[next]);
      }
      if (open == null) {
        return false;
      }
      if (!open.reader.next()) {
        end(open, records);
        return true;
      }
      if (report.counts.read++ % HEARTBEAT_RECORDS == 0) {
        task.heartbeat();
      }
      report.share.read++;
      records.visit(open.reader, open.window, open.hours);
      return true;
    } catch (DamagedFileException damage) {
      // The slice may merely have begun inside quotes, which only the driver can tell.
      throw new StopJobException(slices[next].index);
    }
  }

  private void end(OpenSlice finished, Visitor records) throws IOException {
    records.endSlice();
    report.extents.add(new MapReport.Extent(finished.reader, report.share));
    report.share = new MapReport.Share();
    InputSlice slice = finished.reader.slice();
    if (finished.hours.hasNotes(slice.isWhole())) {
      report.hours.put(slice.index, finished.hours);
    }
    close();
    task.advanced(report.extents.size() / (double) slices.length);
  }

  @Override
  public void close() throws IOException {
    OpenSlice last = open;
    open = null;
    if (last != null) {
      last.reader.close();
    }
  }

  private final class OpenSlice {
    final TimeWindow window;
    final RepeatedHours hours;
    final SliceReader reader;

    OpenSlice(InputSlice slice) throws IOException {
      RecordSource source = input.sourceOf(slice);
      window = windows.apply(slice);
      hours = new RepeatedHours(input.rules.input.dst, slice.stepsBack, window, source.hasOrder());
      reader = source.open(opener, slice);
    }
  }
}

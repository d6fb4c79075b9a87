package io.saltload.build;

import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowRules;
import io.saltload.input.InputHeads;
import io.saltload.input.record.DamagedFileException;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.source.SliceReader;
import io.saltload.input.source.SourceOpener;
import io.saltload.input.time.RepeatedHours;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.StopJobException;
import io.saltload.job.Task;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;

/** A load's records and the rules that make rows of them, in a form that travels to tasks. */
final class InputRecords {
  private static final int HEARTBEAT_RECORDS = 4096;

  final RowRules rules;
  private final List<RecordSource> sources;
  private final transient List<Path> folders;

  InputRecords(InputHeads heads, RowRules rules) {
    this.rules = rules;
    sources = heads.sources();
    folders =
        heads.files().stream().map(file -> file.path().getParent()).distinct().collect(toList());
  }

  /** Returns the folders of the files. Only the driver knows them. */
  List<Path> folders() {
    return folders;
  }

  /** Takes a reader at each record of a slice. */
  interface Visitor {
    void visit(SliceReader reader, TimeWindow window, RepeatedHours hours) throws IOException;

    default void endSlice() {}
  }

  boolean mayPadValues(InputSlice slice) {
    return rules.input.trim == null && sources.get(slice.source).mayPadValues();
  }

  /**
   * Hands over a reader at each record of the slices, and reports where each slice began and ended.
   *
   * @throws StopJobException with the index of a slice that cannot be read
   */
  void read(
      InputSlice[] slices,
      Task task,
      MapReport report,
      Function<InputSlice, TimeWindow> windows,
      Visitor records)
      throws IOException {
    SourceOpener opener = new SourceOpener(task.conf(), rules.input, rules.choice);
    for (InputSlice slice : slices) {
      TimeWindow window = windows.apply(slice);
      RepeatedHours hours = new RepeatedHours(rules.input.dst, slice.stepsBack, window);
      try (SliceReader reader = sources.get(slice.source).open(opener, slice)) {
        while (reader.next()) {
          if (report.counts.read++ % HEARTBEAT_RECORDS == 0) {
            task.heartbeat();
          }
          report.share.read++;
          records.visit(reader, window, hours);
        }
        records.endSlice();
        report.extents.add(new MapReport.Extent(reader, report.share));
        report.share = new MapReport.Share();
        if (hours.hasNotes(slice.isWhole())) {
          report.hours.put(slice.index, hours);
        }
      } catch (DamagedFileException damage) {
        // The slice may merely have begun inside quotes, which only the driver can tell.
        throw new StopJobException(slice.index);
      }
      task.advanced(report.extents.size() / (double) slices.length);
    }
  }
}

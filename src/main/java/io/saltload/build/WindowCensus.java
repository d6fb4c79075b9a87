package io.saltload.build;

import io.saltload.build.rows.RowEncoder;
import io.saltload.build.rows.RowRules;
import io.saltload.input.InputHeads;
import io.saltload.input.files.SourceFile;
import io.saltload.input.record.BadRecordException;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.SliceReader;
import io.saltload.input.time.RepeatedHours;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Cluster;
import io.saltload.job.Job;
import io.saltload.job.Progress;
import io.saltload.job.ShuffleJob;
import io.saltload.job.Task;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;

/** A job that finds which windows of a backfill each file has records for. It writes no row. */
public final class WindowCensus {
  /** The start of each window, and then the end of the last. */
  private final long[] bounds;

  /** The windows follow each other without a gap. */
  public WindowCensus(List<TimeWindow> windows) {
    bounds =
        LongStream.concat(
                windows.stream().mapToLong(TimeWindow::from),
                LongStream.of(windows.get(windows.size() - 1).to()))
            .toArray();
  }

  /**
   * Returns the windows' indexes by file. Records outside them all have the index -1, and a file
   * without any is left out.
   */
  public Map<SourceFile, SortedSet<Integer>> run(
      Cluster cluster, InputHeads heads, RowRules rules, Path scratch) throws IOException {
    CensusJob job = new CensusJob(new InputRecords(heads, rules), bounds);
    InputPass.Round<Void> round =
        (plan, output) ->
            new ShuffleJob.Reports<>(
                cluster
                    .runner()
                    .run("find late records", job, plan.assignments(), output, Progress.SILENT),
                List.of());
    InputPlan plan = InputPass.run(cluster.conf(), heads, scratch, Progress.SILENT, round).plan;
    Map<SourceFile, SortedSet<Integer>> found = new LinkedHashMap<>();
    for (MapReport report : plan.reports) {
      report.windows.forEach(
          (slice, windows) ->
              found
                  .computeIfAbsent(plan.slices.get(slice).file(), unused -> new TreeSet<>())
                  .addAll(windows));
    }
    return found;
  }

  /** Reads only each record's time. */
  private static final class CensusJob implements Job<InputSlice[], MapReport> {
    private final InputRecords input;
    private final long[] bounds;

    CensusJob(InputRecords input, long[] bounds) {
      this.input = input;
      this.bounds = bounds;
    }

    @Override
    public Class<InputSlice[]> specType() {
      return InputSlice[].class;
    }

    @Override
    public Class<MapReport> reportType() {
      return MapReport.class;
    }

    @Override
    public List<Path> foldersRead() {
      return input.folders();
    }

    @Override
    public MapReport run(InputSlice[] slices, Task task) throws IOException {
      MapReport report = new MapReport();
      RowEncoder encoder = new RowEncoder(input.rules);
      try (SlicePass pass =
          new SlicePass(
              input,
              slices,
              task,
              report,
              slice -> new TimeWindow(bounds[0], bounds[bounds.length - 1]))) {
        SlicePass.Visitor counter = (reader, range, hours) -> count(reader, encoder, hours, report);
        while (pass.advance(counter)) {}
      }
      return report;
    }

    private void count(
        SliceReader reader, RowEncoder encoder, RepeatedHours hours, MapReport report) {
      try {
        int at = Arrays.binarySearch(bounds, encoder.timeOf(reader.fields(), hours));
        int window = at >= 0 ? at : -at - 2;
        report
            .windows
            .computeIfAbsent(reader.slice().index, unused -> new TreeSet<>())
            .add(window < bounds.length - 1 ? window : -1);
      } catch (BadRecordException unreadable) {
        // The build of the file's own window reports it, and then nothing is deleted.
      }
    }
  }
}

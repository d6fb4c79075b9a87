package io.saltload.build;

import io.saltload.build.rows.RowRules;
import io.saltload.input.BadRecordException;
import io.saltload.input.InputHeads;
import io.saltload.input.SliceReader;
import io.saltload.input.SourceFile;
import io.saltload.internal.key.TimeWindow;
import io.saltload.job.Json;
import io.saltload.job.Progress;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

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

  /** Returns the windows' indexes by file. A file with no record in any window is left out. */
  public Map<SourceFile, SortedSet<Integer>> run(
      Configuration conf, InputHeads heads, RowRules rules, Path scratch) throws IOException {
    InputPlan plan =
        InputPass.run(
                conf,
                "find late records",
                heads,
                rules,
                scratch,
                (job, unused) -> {
                  Json.store(job.getConfiguration(), this);
                  job.setMapperClass(CensusMapper.class);
                  job.setNumReduceTasks(0);
                  LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
                },
                Progress.SILENT)
            .plan;
    Map<SourceFile, SortedSet<Integer>> found = new LinkedHashMap<>();
    for (MapReport report : plan.reports) {
      report.windows.forEach(
          (slice, windows) ->
              found
                  .computeIfAbsent(plan.slices.get(slice).file, unused -> new TreeSet<>())
                  .addAll(windows));
    }
    return found;
  }

  /** Reads only each record's time. */
  public static final class CensusMapper extends RecordMapper<NullWritable, NullWritable> {
    private long[] bounds;

    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      super.setup(context);
      bounds = Json.stored(context.getConfiguration(), WindowCensus.class).bounds;
    }

    @Override
    void accept(SliceReader reader) {
      try {
        int at = Arrays.binarySearch(bounds, encoder.timeOf(reader.fields()));
        int window = at >= 0 ? at : -at - 2;
        if (window >= 0 && window < bounds.length - 1) {
          report
              .windows
              .computeIfAbsent(reader.slice().index, unused -> new TreeSet<>())
              .add(window);
        }
      } catch (BadRecordException unreadable) {
        // The build of the file's own window reports it, and then nothing is deleted.
      }
    }
  }
}

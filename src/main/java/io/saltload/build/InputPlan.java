package io.saltload.build;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.saltload.input.InputHeads;
import io.saltload.input.frame.ListedFrame;
import io.saltload.input.record.Input;
import io.saltload.input.source.InputHead;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import io.saltload.input.time.RepeatedHours;
import io.saltload.input.time.StepBack;
import io.saltload.job.Assignment;
import io.saltload.job.LocalRunner;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/**
 * Cuts large files into slices and groups small ones, and later gives each slice its line numbers.
 */
final class InputPlan {
  private static final long CLUSTER_SPLIT_BYTES = 256L << 20;

  /** Every reducer fetches from every mapper, and the driver reads every mapper's report. */
  private static final long MOST_CLUSTER_TASKS = 10_000;

  private static final long LOCAL_SPLIT_BYTES = 64L << 20;
  private static final long SMALLEST_SPLIT_BYTES = 1L << 20;

  /** Opening a file costs about as much as reading this much of it. */
  private static final long OPENING_BYTES = 16L << 10;

  /** The slices of one task. */
  private static final class Split {
    final List<InputSlice> slices = new ArrayList<>();
    final String[] hosts;
    long weight;

    Split(String[] hosts) {
      this.hosts = hosts;
    }

    Assignment<InputSlice[]> assignment() {
      return new Assignment<>(slices.toArray(InputSlice[]::new), weight, hosts);
    }
  }

  final List<InputSlice> slices = new ArrayList<>();

  /** What the mappers reported, in the order of their slices. */
  final List<MapReport> reports = new ArrayList<>();

  private final InputHeads heads;
  private final List<Split> splits = new ArrayList<>();
  private final Map<Integer, MapReport.Extent> extents = new HashMap<>();
  private long[] linesAbove = {};

  InputPlan(Configuration conf, InputHeads heads, Set<Input> unsplit) throws IOException {
    this.heads = heads;
    long splitBytes = splitBytes(conf);
    Map<RecordSource, Integer> sources = new HashMap<>();
    heads.sources().forEach(source -> sources.put(source, sources.size()));
    for (Input input : heads.inputs()) {
      InputHead head = heads.of(input);
      int source = requireNonNull(sources.get(head.source));
      if (input instanceof ListedFrame) {
        addPartitions(input, source, head.textBytes);
        continue;
      }
      boolean splittable = heads.isSplittable(input) && !unsplit.contains(input);
      long start = head.bytes;
      double expansion = Math.max(1, head.textBytes / (double) Math.max(1, input.extent()));
      long step = Math.max(1, (long) (splitBytes / expansion));
      // Slices of plain text end on multiples of the split size, as HDFS blocks do.
      for (long end = (start / step + 1) * step; splittable && end < input.extent(); end += step) {
        add(
            conf,
            new InputSlice(slices.size(), input, source, start, end, start == head.bytes),
            (long) (expansion * (end - start)),
            splitBytes);
        start = end;
      }
      add(
          conf,
          new InputSlice(slices.size(), input, source, start, Long.MAX_VALUE, start == head.bytes),
          Math.max(0, head.textBytes - (long) (expansion * start)),
          splitBytes);
    }
  }

  /** A DataFrame comes cut: the runner gives each task the partition of its own number. */
  private void addPartitions(Input frame, int source, long textBytes) {
    long count = frame.extent();
    for (int part = 0; part < count; part++) {
      InputSlice slice =
          new InputSlice(
              part, frame, source, part, part + 1L < count ? part + 1L : Long.MAX_VALUE, part == 0);
      Split split = new Split(new String[0]);
      split.slices.add(slice);
      split.weight = textBytes / count;
      splits.add(split);
      slices.add(slice);
    }
  }

  private long splitBytes(Configuration conf) {
    long weight = heads.textBytes() + OPENING_BYTES * heads.inputs().size();
    long usual =
        LocalRunner.isLocal(conf)
            ? Math.max(SMALLEST_SPLIT_BYTES, evenShare(weight, LocalRunner.count(conf)))
            : CLUSTER_SPLIT_BYTES * (1 + weight / (CLUSTER_SPLIT_BYTES * MOST_CLUSTER_TASKS));
    return Math.max(1, conf.getLong(FileInputFormat.SPLIT_MAXSIZE, usual));
  }

  /** Returns a split size that gives every slot the same number of tasks. */
  private static long evenShare(long bytes, int slots) {
    long waves = 1 + bytes / (slots * LOCAL_SPLIT_BYTES);
    return 1 + bytes / (waves * slots);
  }

  private void add(Configuration conf, InputSlice slice, long bytes, long splitBytes)
      throws IOException {
    long weight = bytes + (slice.first ? OPENING_BYTES : 0);
    if (splits.isEmpty() || splits.get(splits.size() - 1).weight + weight / 2 >= splitBytes) {
      RecordSource source = heads.of(slice.input).source;
      splits.add(
          new Split(LocalRunner.isLocal(conf) ? new String[0] : source.hostsOf(conf, slice)));
    }
    Split last = splits.get(splits.size() - 1);
    last.slices.add(slice);
    last.weight += weight;
    slices.add(slice);
  }

  List<Assignment<InputSlice[]>> assignments() {
    return splits.stream().map(Split::assignment).collect(toList());
  }

  /** Returns for each slice the number of its file among those that the load was given. */
  int[] fileOfSlice() {
    Map<Input, Integer> numbers = new HashMap<>();
    heads.given.forEach(input -> numbers.put(input, numbers.size()));
    return slices.stream().mapToInt(slice -> requireNonNull(numbers.get(slice.input))).toArray();
  }

  /**
   * Tells the slices where the clock goes back, and forgets the reports. Returns false if there is
   * nothing to tell.
   */
  boolean settleRepeatedHours() {
    Map<Input, SortedMap<Integer, RepeatedHours>> notes = new HashMap<>();
    reports.forEach(
        report ->
            report.hours.forEach(
                (slice, hours) ->
                    notes
                        .computeIfAbsent(slices.get(slice).input, unused -> new TreeMap<>())
                        .put(slice, hours)));
    for (SortedMap<Integer, RepeatedHours> ofFile : notes.values()) {
      Iterator<Map<String, StepBack>> steps =
          RepeatedHours.settle(List.copyOf(ofFile.values()), heads.opener.options.dst).iterator();
      ofFile.keySet().forEach(slice -> slices.get(slice).stepsBack.putAll(steps.next()));
    }
    if (slices.stream().allMatch(slice -> slice.stepsBack.isEmpty())) {
      return false;
    }
    reports.clear();
    extents.clear();
    return true;
  }

  int tasks() {
    return splits.size();
  }

  long largestSplitBytes() {
    return splits.stream().mapToLong(split -> split.weight).max().orElse(0);
  }

  void record(MapReport report) {
    reports.add(report);
    report.extents.forEach(extent -> extents.put(extent.slice, extent));
  }

  /**
   * Numbers the lines, and returns the files in which a slice did not start where the last one
   * ended.
   */
  Set<Input> join() throws IOException {
    if (extents.size() != slices.size()) {
      throw new IOException(
          "The mappers report " + extents.size() + " of " + slices.size() + " slices of input");
    }
    Set<Input> misread = new HashSet<>();
    linesAbove = new long[slices.size()];
    for (InputSlice slice : slices) {
      if (slice.first) {
        linesAbove[slice.index] = heads.of(slice.input).lines;
      } else {
        MapReport.Extent before = requireNonNull(extents.get(slice.index - 1));
        linesAbove[slice.index] = linesAbove[slice.index - 1] + before.lines;
        if (before.endOffset != requireNonNull(extents.get(slice.index)).firstOffset) {
          misread.add(slice.input);
        }
      }
    }
    return misread;
  }

  long line(int slice, long linesBefore) {
    return linesAbove[slice] + linesBefore + 1;
  }

  String place(int slice, long linesBefore) {
    Input input = slices.get(slice).input;
    return heads.of(input).source.place(input, line(slice, linesBefore));
  }
}
